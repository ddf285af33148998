/** The live page and the report of a replay. They share their scripts, and the JSON documents that those draw. */
@NullMarked
package dev.ville.observe.page;

import org.jspecify.annotations.NullMarked;
