/** The built-in subnet manager. It sets the model directly, so that a fabric is Active at once. */
@NullMarked
package muslin.sm;

import org.jspecify.annotations.NullMarked;
