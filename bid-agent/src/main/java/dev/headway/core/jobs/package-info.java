/** Shortest job first: which job goes first, and how fast each may use a disk by itself. */
package dev.headway.core.jobs;
