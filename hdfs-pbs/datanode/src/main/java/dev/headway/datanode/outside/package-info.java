/** Measures the I/O that goes round the schedulers, and finds whose it is. */
package dev.headway.datanode.outside;
