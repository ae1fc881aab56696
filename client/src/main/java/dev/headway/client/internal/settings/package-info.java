/** A client's own settings. This package is internal to Headway. */
package dev.headway.client.internal.settings;
