/** Runs a real subnet manager on a fabric. */
@NullMarked
package muslin.cli.manager;

import org.jspecify.annotations.NullMarked;
