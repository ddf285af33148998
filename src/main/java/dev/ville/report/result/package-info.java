/** What the commands that read files come to: a replay, a comparison with a reference, an explanation, a certificate. */
@NullMarked
package dev.ville.report.result;

import org.jspecify.annotations.NullMarked;
