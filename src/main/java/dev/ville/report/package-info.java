/** What monitors say, as types: bound records, statuses and alerts, and their wording. */
@NullMarked
package dev.ville.report;

import org.jspecify.annotations.NullMarked;
