/** Series that take losses and raise alerts: a monitor's own, its segments' and its models'. */
@NullMarked
package dev.ville.engine.series;

import org.jspecify.annotations.NullMarked;
