/** What the DataNode and the other JVMs of its machine say to each other about local files. */
package dev.headway.local;
