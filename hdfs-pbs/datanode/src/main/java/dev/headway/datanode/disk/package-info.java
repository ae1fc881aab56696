/** One disk: its scheduler, the threads that wait for it, and Headway's own files on it. */
package dev.headway.datanode.disk;
