/**
 * RoCEv2's formats. In the model such a packet has an LRH, whose LIDs stand for its MAC addresses, and a GRH, which
 * holds what its IP header says. The headers here are made only when something looks at its bytes.
 */
@NullMarked
package muslin.wire.roce;

import org.jspecify.annotations.NullMarked;
