/** The layouts of Omni-Path's management attributes. Where one is laid out as InfiniBand's is, it is not repeated. */
@NullMarked
package muslin.wire.opa;

import org.jspecify.annotations.NullMarked;
