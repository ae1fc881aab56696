/** What is known of a disk before it is used: its profile, and the read path that it can have. */
package dev.headway.profile;
