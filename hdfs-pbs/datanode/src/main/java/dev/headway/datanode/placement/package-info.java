/** BID-Hybrid in a DataNode: which volume gets a new block, and moves from the SSD. */
package dev.headway.datanode.placement;
