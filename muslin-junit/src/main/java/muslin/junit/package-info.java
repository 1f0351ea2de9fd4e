/** {@link muslin.junit.WithFabric} gives a JUnit test a fabric of its own. */
@NullMarked
package muslin.junit;

import org.jspecify.annotations.NullMarked;
