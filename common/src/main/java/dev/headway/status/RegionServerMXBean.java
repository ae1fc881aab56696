package dev.headway.status;

import java.util.List;
import java.util.Map;

/** What {@code headway status} reads through a RegionServer's {@code /jmx} page. */
public interface RegionServerMXBean {
  String SERVICE = "HBase";
  String NAME = "HeadwayRegionServerStatus";

  /** The features that are on. */
  List<String> getFeatures();

  /** The marks on the tables that it serves, such as {@code orders high}. */
  List<String> getMarkedTables();

  /** What needs an administrator: a feature that is off, or a bad value. */
  List<String> getProblems();

  /** The keys on its tables that mean nothing. */
  List<String> getWarnings();

  /** The HFile blocks that it has read from HDFS with priority high. */
  long getHighBlockReads();

  /** The version of the cluster's policy that it has, or 0. */
  long getPolicyVersion();

  /** Its live settings that are no defaults, each with where it comes from. */
  List<String> getSettings();

  /** Each {@link CallFigure} of each priority, by its metric's name. */
  Map<String, Double> getCalls();
}
