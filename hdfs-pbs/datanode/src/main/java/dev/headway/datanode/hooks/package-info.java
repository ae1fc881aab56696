/** All that the agent calls. It joins the other packages, and none of them knows it. */
package dev.headway.datanode.hooks;
