/** Hadoop's own work that neither sends nor receives a block, done in turns. */
package dev.headway.datanode.background;
