/** Tells a slow or frozen disk from a busy one. */
package dev.headway.core.health;
