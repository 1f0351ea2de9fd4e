/** Breaks a cluster on purpose. A fault only causes an event; the counters and errors that follow are the model's. */
@NullMarked
package muslin.cluster.fault;

import org.jspecify.annotations.NullMarked;
