/** What clients do: which of their reads belong together, and when more can be expected. */
package dev.headway.core.stream;
