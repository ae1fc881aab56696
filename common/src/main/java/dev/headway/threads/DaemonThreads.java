package dev.headway.threads;

import java.util.concurrent.ThreadFactory;

/**
 * Makes threads in the group of whoever made this. One that a request starts would otherwise join
 * the transfer threads' group, which Hadoop counts as its load and waits for when it stops.
 */
public final class DaemonThreads implements ThreadFactory {
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final String name;

  public DaemonThreads(String name) {
    this.name = name;
  }

  @Override
  public Thread newThread(Runnable work) {
    Thread thread = new Thread(group, work, name);
    thread.setDaemon(true);
    return thread;
  }
}
