/** What is known of a device: what its work costs, and how much of that may be in flight. */
package dev.headway.core.device;
