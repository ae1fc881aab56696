/** Takes a high read round a slow or frozen disk, to another replica. */
package dev.headway.client.internal.replicas;
