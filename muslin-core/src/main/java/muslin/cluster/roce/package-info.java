/** RoCEv2: the same ports and switches as a lossless Ethernet, addressed by IP, and a way out to a real network. */
@NullMarked
package muslin.cluster.roce;

import org.jspecify.annotations.NullMarked;
