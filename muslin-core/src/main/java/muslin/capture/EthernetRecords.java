package muslin.capture;

import java.nio.ByteBuffer;

/** Records that each hold an Ethernet frame and nothing else, as tcpdump writes them. */
final class EthernetRecords extends PcapRecords {
    private static final int LINK_TYPE_ETHERNET = 1;

    EthernetRecords() {
        super(LINK_TYPE_ETHERNET, 0);
    }

    @Override
    void putPreamble(ByteBuffer into, long epochNs, Fate fate, int keptBytes, int wireBytes) {}
}
