# A NameNode, a ResourceManager, an HBase Master with ZooKeeper, and three workers.
#
# `headway cluster up --docker` builds the image, and copies this file into the cluster's folder,
# beside each node's settings, the volumes and a .env file with:
#   HEADWAY_CLUSTER  the name of the project, its network and its image
#   HEADWAY_USER     the UID:GID that owns the folder
#   HEADWAY_PORTS    the first port, without its last two digits
name: ${HEADWAY_CLUSTER:?start it with headway cluster up --docker}

x-node: &node
  image: ${HEADWAY_CLUSTER}
  pull_policy: never
  user: ${HEADWAY_USER}
  # YARN's tasks leave orphans to be reaped.
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 3m

x-worker: &worker
  <<: *node
  # For the read path "kernel", which puts high reads in the I/O class RT.
  cap_add: [SYS_NICE]
  # So that workers stop first: they would wait for a master that has gone.
  depends_on: [namenode, resourcemanager, master]

x-mounts:
  - &hadoop ./hadoop:/hadoop:ro
  - &files ./files:/files
  # Hadoop refuses a user who has no name.
  - &passwd ./passwd:/etc/passwd:ro
  - &group ./group:/etc/group:ro

# A published port serves a daemon's web pages and metrics.
services:
  namenode:
    <<: *node
    hostname: namenode
    ports: ["127.0.0.1:${HEADWAY_PORTS}00:${HEADWAY_PORTS}00"]
    volumes: [./namenode:/node, *hadoop, *files, *passwd, *group]

  resourcemanager:
    <<: *node
    hostname: resourcemanager
    ports: ["127.0.0.1:${HEADWAY_PORTS}10:${HEADWAY_PORTS}10"]
    volumes: [./resourcemanager:/node, *hadoop, *files, *passwd, *group]

  master:
    <<: *node
    hostname: master
    volumes: [./master:/node, *hadoop, *files, *passwd, *group]

  worker1:
    <<: *worker
    hostname: worker1
    ports: ["127.0.0.1:${HEADWAY_PORTS}30:${HEADWAY_PORTS}30"]
    volumes: [./worker1:/node, ./volumes/worker1-hdd:/hdd, ./volumes/worker1-ssd:/ssd,
              *hadoop, *files, *passwd, *group]

  worker2:
    <<: *worker
    hostname: worker2
    ports: ["127.0.0.1:${HEADWAY_PORTS}40:${HEADWAY_PORTS}40"]
    volumes: [./worker2:/node, ./volumes/worker2-hdd:/hdd, ./volumes/worker2-ssd:/ssd,
              *hadoop, *files, *passwd, *group]

  worker3:
    <<: *worker
    hostname: worker3
    ports: ["127.0.0.1:${HEADWAY_PORTS}50:${HEADWAY_PORTS}50"]
    volumes: [./worker3:/node, ./volumes/worker3-hdd:/hdd, ./volumes/worker3-ssd:/ssd,
              *hadoop, *files, *passwd, *group]

  # These run only when they are named, as --workers does.
  worker4:
    <<: *worker
    profiles: [more]
    hostname: worker4
    ports: ["127.0.0.1:${HEADWAY_PORTS}60:${HEADWAY_PORTS}60"]
    volumes: [./worker4:/node, ./volumes/worker4-hdd:/hdd, ./volumes/worker4-ssd:/ssd,
              *hadoop, *files, *passwd, *group]

  worker5:
    <<: *worker
    profiles: [more]
    hostname: worker5
    ports: ["127.0.0.1:${HEADWAY_PORTS}70:${HEADWAY_PORTS}70"]
    volumes: [./worker5:/node, ./volumes/worker5-hdd:/hdd, ./volumes/worker5-ssd:/ssd,
              *hadoop, *files, *passwd, *group]

  worker6:
    <<: *worker
    profiles: [more]
    hostname: worker6
    ports: ["127.0.0.1:${HEADWAY_PORTS}80:${HEADWAY_PORTS}80"]
    volumes: [./worker6:/node, ./volumes/worker6-hdd:/hdd, ./volumes/worker6-ssd:/ssd,
              *hadoop, *files, *passwd, *group]

networks:
  default:
    # The default name has an underscore, which reverse lookups would put into host names.
    name: ${HEADWAY_CLUSTER}
