/** The cluster's policy, which {@code headway set} and {@code headway throttle} keep in HDFS. */
package dev.headway.policy;
