/** Topologies, their assembly into a model, built-in traffic, and snapshots for other threads. */
@NullMarked
package muslin.cluster;

import org.jspecify.annotations.NullMarked;
