/**
 * Events in model time. Time is in picoseconds and may wrap, so two times are compared by their signed difference.
 * Nothing here or in the model above it is thread-safe: one owner at a time runs all of it.
 */
@NullMarked
package muslin.engine;

import org.jspecify.annotations.NullMarked;
