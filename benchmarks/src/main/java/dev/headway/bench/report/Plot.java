package dev.headway.bench.report;

/**
 * A drawing on the page.
 *
 * @param svg markup, in which all text is escaped already
 */
public record Plot(String title, String svg) {}
