/** Checks users against the ACLs in the settings. */
package dev.headway.acl;
