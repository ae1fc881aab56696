/** Rate limits on containers' I/O, under cgroup v1 and v2. It needs only the JDK. */
package dev.headway.yarn.cgroup;
