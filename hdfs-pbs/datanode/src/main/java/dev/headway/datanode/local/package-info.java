/** Gives turns to other processes' files, such as spills and the shuffle's, over a Unix socket. */
package dev.headway.datanode.local;
