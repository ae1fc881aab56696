# One image for every node. The context is a built installation, such as dist/target/headway.
# The base needs Java 17 or later, bash, coreutils and util-linux. The build needs no network.
ARG BASE_IMAGE=eclipse-temurin:17-jre
FROM ${BASE_IMAGE}

# Apache's jars come first, as they change least. Some may be links into lib.
COPY cluster /opt/headway/cluster
# The package headway-lab has no shell folder. A pattern may match nothing, beside a file.
COPY LICENSE shel[l] /opt/headway/shell/
COPY bin /opt/headway/bin
COPY libexec /opt/headway/libexec
COPY lib /opt/headway/lib
COPY headway-agent.jar libheadway-*.so /opt/headway/

ENV HADOOP_HOME=/hadoop \
    HADOOP_COMMON_LIB_NATIVE_DIR=native \
    HADOOP_CONF_DIR=/hadoop/etc/hadoop \
    HBASE_CONF_DIR=/hadoop/etc/hadoop \
    HEADWAY_AGENT_CACHE=/node/cache \
    LANG=C.UTF-8 \
    PATH=/hadoop/bin:/opt/headway/bin:${PATH}
WORKDIR /files

HEALTHCHECK --interval=5s --timeout=20s --start-period=10m --retries=3 \
    CMD ["/opt/headway/libexec/cluster-node", "health", "/node"]
ENTRYPOINT ["/opt/headway/libexec/cluster-node", "run", "/node"]
