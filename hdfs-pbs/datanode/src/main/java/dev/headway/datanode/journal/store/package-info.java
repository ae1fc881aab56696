/**
 * The sync journal: an {@code hsync} is acknowledged from a log, and its block file synced later.
 *
 * <p>It rests on one fact of HDFS: under one block ID and generation stamp, the byte at an offset
 * never changes. So records can be replayed in any order and any number of times. Three rules do
 * the rest:
 *
 * <ol>
 *   <li>A writer's first sync is an ordinary one, so the replica's name is durable before it has a
 *       record, and replay never has to create a replica. What was deleted therefore stays deleted.
 *   <li>Before its generation stamp changes, as in every truncation, a replica is synced. Its
 *       records then match no file, and nothing needs them.
 *   <li>Hadoop overwrites the checksum of a partial last chunk in place, and drops the chunk if a
 *       power cut leaves the two files at odds. So the logs always hold an open replica's last
 *       synced partial chunk: its <em>tail</em>.
 * </ol>
 *
 * <p>Before a replica's first record, its volume durably lists it in a folder that makes stock
 * Hadoop refuse the volume. If a log is lost, the listed replicas are set aside.
 *
 * <p>This package is internal to Headway, and not an API for other programs.
 */
package dev.headway.datanode.journal.store;
