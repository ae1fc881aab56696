/** Brings each packet of a read into the page cache before Hadoop sends it. */
package dev.headway.datanode.read;
