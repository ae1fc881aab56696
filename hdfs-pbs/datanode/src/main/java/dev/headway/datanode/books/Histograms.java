package dev.headway.datanode.books;

/** One account's waits and times at the disk, as they stood at one moment. */
public final class Histograms {
  public final Buckets waits;
  public final Buckets services;

  Histograms(Buckets waits, Buckets services) {
    this.waits = new Buckets(waits);
    this.services = new Buckets(services);
  }
}
