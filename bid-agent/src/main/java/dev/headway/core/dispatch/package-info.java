/** Who may touch a disk now. {@link dev.headway.core.dispatch.DiskScheduler} states the model. */
package dev.headway.core.dispatch;
