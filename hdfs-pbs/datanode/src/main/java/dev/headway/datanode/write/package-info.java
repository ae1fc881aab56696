/** Writes a block's dirty pages out in turns, paces its writer, and schedules its syncs. */
package dev.headway.datanode.write;
