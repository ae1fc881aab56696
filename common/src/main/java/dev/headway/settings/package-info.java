/** The servers' settings: their keys, defaults, meanings and values. */
package dev.headway.settings;
