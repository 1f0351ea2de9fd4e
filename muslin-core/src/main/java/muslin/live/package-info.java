/**
 * Runs a cluster against the wall clock and attaches real processes to it. Every thread, socket and native call is
 * here. Other threads reach the model only through {@link muslin.live.Workers#call}.
 */
@NullMarked
package muslin.live;

import org.jspecify.annotations.NullMarked;
