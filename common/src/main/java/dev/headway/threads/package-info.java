/** Background threads and locks, as Headway uses them inside a daemon. */
package dev.headway.threads;
