/** The layouts of InfiniBand management attributes. Offsets count from the start of the attribute. */
@NullMarked
package muslin.wire.ib;

import org.jspecify.annotations.NullMarked;
