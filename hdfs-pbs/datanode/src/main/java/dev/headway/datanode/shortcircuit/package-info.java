/** Who may keep descriptors for short-circuit reads, which go round the scheduler. */
package dev.headway.datanode.shortcircuit;
