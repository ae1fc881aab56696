/**
 * Who may touch a disk now. Nothing here has a thread, does I/O or reads a clock, and nothing is
 * thread-safe: the caller holds one lock and passes the time in.
 *
 * <p>This package is internal to Headway, and not an API for other programs.
 */
package dev.headway.core;
