/** Who asked for each piece of work, and the counts and times that it added up to. */
package dev.headway.datanode.books;
