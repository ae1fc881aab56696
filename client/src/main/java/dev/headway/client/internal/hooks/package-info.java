/** What the agent's patches call in a client. This package is internal to Headway. */
package dev.headway.client.internal.hooks;
