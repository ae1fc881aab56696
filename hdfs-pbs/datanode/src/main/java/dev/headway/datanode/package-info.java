/**
 * The DataNode's side. Hadoop still reads and writes its own files; this package decides when their
 * pages move between the disk and the page cache. Only a raw read supplies bytes itself.
 *
 * <p>This package is internal to Headway, and not an API for other programs.
 */
package dev.headway.datanode;
