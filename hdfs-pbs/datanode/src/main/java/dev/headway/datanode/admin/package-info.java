/** A DataNode's settings and mode, how they change while it runs, and who may claim what. */
package dev.headway.datanode.admin;
