/** Decides which of the journal's logs takes a sync. */
package dev.headway.core.journal;
