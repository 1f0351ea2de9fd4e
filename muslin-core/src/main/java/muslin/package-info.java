/** Muslin as its front ends see it. */
@NullMarked
package muslin;

import org.jspecify.annotations.NullMarked;
