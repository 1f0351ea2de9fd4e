/** Named fields of wire formats, each declared once. Bit 0 is the first bit on the wire. */
@NullMarked
package muslin.bits;

import org.jspecify.annotations.NullMarked;
