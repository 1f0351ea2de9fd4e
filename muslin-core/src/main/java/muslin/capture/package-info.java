/** Packets as pcap files. The model's owner records them, and another thread writes them out. */
@NullMarked
package muslin.capture;

import org.jspecify.annotations.NullMarked;
