package dev.headway.agent;

import java.util.function.Consumer;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** Hands all events of one logger to a listener, in the thread that logs. Warnings still show. */
final class LogTap extends AppenderSkeleton {
  private final Logger logger;
  private final Consumer<LoggingEvent> listener;

  LogTap(String loggerName, Consumer<LoggingEvent> listener) {
    this.listener = listener;
    logger = Logger.getLogger(loggerName);
    logger.setLevel(Level.TRACE);
    logger.setAdditivity(false);
    logger.addAppender(this);
  }

  @Override
  protected void append(LoggingEvent event) {
    listener.accept(event);
    if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
      Logger.getRootLogger().callAppenders(event);
    }
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      logger.removeAppender(this);
      logger.setLevel(null);
      logger.setAdditivity(true);
    }
  }
}
