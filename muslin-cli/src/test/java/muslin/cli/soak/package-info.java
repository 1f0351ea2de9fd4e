/** The soak: verified traffic under faults, kills and failovers, for as long as it is asked to run. */
@NullMarked
package muslin.cli.soak;

import org.jspecify.annotations.NullMarked;
