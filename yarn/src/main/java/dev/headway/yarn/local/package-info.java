/**
 * Has the local files of a container, and those that a NodeManager's shuffle services send, take
 * turns in the DataNode. It uses no class of Hadoop's, as a container may have none.
 */
package dev.headway.yarn.local;
