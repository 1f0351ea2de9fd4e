/** The command line. {@code on} is the launcher's own, since it must start no JVM. */
@NullMarked
package muslin.cli;

import org.jspecify.annotations.NullMarked;
