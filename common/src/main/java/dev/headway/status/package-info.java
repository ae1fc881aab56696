/** What a DataNode tells its operator and the NodeManager, and how they ask for it. */
package dev.headway.status;
