package dev.headway.cluster;

import dev.headway.bench.cluster.Daemon;

/** A daemon's port, as the last digit of its number. A node's web pages are on 0. */
enum Port {
  NAMENODE_HTTP(Daemon.NAMENODE, 0),
  NAMENODE(Daemon.NAMENODE, 1),
  RESOURCEMANAGER_HTTP(Daemon.RESOURCEMANAGER, 0),
  RESOURCEMANAGER(Daemon.RESOURCEMANAGER, 1),
  SCHEDULER(Daemon.RESOURCEMANAGER, 2),
  TRACKER(Daemon.RESOURCEMANAGER, 3),
  RESOURCEMANAGER_ADMIN(Daemon.RESOURCEMANAGER, 4),
  MASTER(Daemon.MASTER, 1),
  ZOOKEEPER(Daemon.ZOOKEEPER, 2),
  DATANODE_HTTP(Daemon.DATANODE, 0),
  DATANODE(Daemon.DATANODE, 1),
  DATANODE_IPC(Daemon.DATANODE, 2),
  REGIONSERVER(Daemon.REGIONSERVER, 3),
  NODEMANAGER(Daemon.NODEMANAGER, 4),
  LOCALIZER(Daemon.NODEMANAGER, 5),
  NODEMANAGER_HTTP(Daemon.NODEMANAGER, 6),
  SHUFFLE(Daemon.NODEMANAGER, 7);

  private final Daemon daemon;
  private final int digit;

  Port(Daemon daemon, int digit) {
    this.daemon = daemon;
    this.digit = digit;
  }

  /** The one that a daemon opens late in its start, and that takes a silent caller quietly. */
  static Port showingLifeOf(Daemon daemon) {
    return switch (daemon) {
      case NAMENODE -> NAMENODE;
      case RESOURCEMANAGER -> TRACKER;
      case ZOOKEEPER -> ZOOKEEPER;
      case MASTER -> MASTER;
      case DATANODE -> DATANODE_IPC;
      case NODEMANAGER -> NODEMANAGER_HTTP;
      case REGIONSERVER -> REGIONSERVER;
    };
  }

  Daemon daemon() {
    return daemon;
  }

  int digit() {
    return digit;
  }

  boolean published() {
    return digit == 0;
  }
}
