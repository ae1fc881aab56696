/** Whose work is next: one tree of shares, whose nodes have a weight, a floor and a cap. */
package dev.headway.core.share;
