/** Risk bounds that hold at all times at once. A public library; start at RiskSeries. */
@NullMarked
package dev.ville.bounds;

import org.jspecify.annotations.NullMarked;
