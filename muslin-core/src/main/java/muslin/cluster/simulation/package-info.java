/** Runs a workload in virtual time, and sums up what happened. */
@NullMarked
package muslin.cluster.simulation;

import org.jspecify.annotations.NullMarked;
