/** BID-Hybrid's decisions: which blocks belong on the SSD, and which hard disk takes the others. */
package dev.headway.core.placement;
