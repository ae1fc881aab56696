/** The part of the process's limit on open files that Headway may use. */
package dev.headway.datanode.descriptors;
