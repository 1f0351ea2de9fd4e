/**
 * InfiniBand packets: headers, opcodes and CRCs, with no behaviour. A packet's length is checked once, when it is
 * built or parsed; after that its headers are read freely.
 */
@NullMarked
package muslin.wire;

import org.jspecify.annotations.NullMarked;
