/** The commands of ibsim's console, carried out on a cluster. */
@NullMarked
package muslin.cluster.console;

import org.jspecify.annotations.NullMarked;
