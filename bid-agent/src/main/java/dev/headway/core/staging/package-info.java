/** The page cache as a staging queue: how far readers are read ahead, and writers may run ahead. */
package dev.headway.core.staging;
