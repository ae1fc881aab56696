/** The NodeManager's half of shortest job first. It starts at {@link dev.headway.yarn.Plugin}. */
package dev.headway.yarn;
