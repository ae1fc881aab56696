/** The metrics and the status. */
package dev.headway.datanode.report;
