/** Looks at a running cluster, for displays and exporters, without holding it up for long. */
@NullMarked
package muslin.cluster.watch;

import org.jspecify.annotations.NullMarked;
