/** {@code muslin simulate}: its scenarios, sweeps and reports. */
@NullMarked
package muslin.cli.simulate;

import org.jspecify.annotations.NullMarked;
