/** The command's side of the policy: changing it, showing it, and explaining its rules. */
package dev.headway.rules;
