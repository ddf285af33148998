/** What the person on call can do next, with the commands that do it. */
@NullMarked
package dev.ville.report.steps;

import org.jspecify.annotations.NullMarked;
