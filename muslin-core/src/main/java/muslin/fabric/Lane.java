package muslin.fabric;

import muslin.engine.Counters;
import muslin.engine.Timer;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** One virtual lane of a port. */
final class Lane {
    final int vl;
    final Credits credits = new Credits();
    final Counters<PortCounter> counters = new Counters<>(PortCounter.PER_LANE.size());

    /** The packet that is next on the wire, pulled and held up. */
    @Nullable
    Packet head;

    /** Up to when the head's wait has been counted. */
    long waitCountedPs;

    /** The wait that the counter does not have yet. */
    long waitedPs;

    /** Null until the lane loses a packet. */
    @Nullable
    Counters<LaneLoss> losses;

    /** Runs while the head waits, if its life is limited. */
    @Nullable
    Timer headLife;

    /** How many heads in a row have outlived it. */
    int expiries;

    /** While the lane is stalled, a head that is held up is discarded at once. */
    boolean stalled;

    long stalledUntilPs;

    // A tally of the latest packets, which are alike in SL and in being multicast or not. It joins the counters when
    // another kind comes or someone looks, which saves each hop a dozen cache misses.
    private int tallySl;
    private boolean tallyIsMulticast;
    private long sentData;
    private long sentPackets;
    private long receivedData;
    private long receivedPackets;

    Lane(int vl) {
        this.vl = vl;
    }

    void countSent(Port port, Packet packet) {
        openTally(port, packet);
        sentData += port.layer().dataUnits(packet);
        sentPackets++;
    }

    void countReceived(Port port, Packet packet) {
        openTally(port, packet);
        receivedData += port.layer().dataUnits(packet);
        receivedPackets++;
    }

    private void openTally(Port port, Packet packet) {
        boolean multicast = Lrh.isMulticast(packet.dlid());
        if (packet.sl() != tallySl || multicast != tallyIsMulticast) {
            postTally(port);
            tallySl = packet.sl();
            tallyIsMulticast = multicast;
        }
    }

    void postTally(Port port) {
        if (sentPackets == 0 && receivedPackets == 0) {
            return;
        }
        count(port, PortCounter.XMIT_DATA, sentData);
        count(port, PortCounter.XMIT_PACKETS, sentPackets);
        count(port, PortCounter.RCV_DATA, receivedData);
        count(port, PortCounter.RCV_PACKETS, receivedPackets);
        port.ledger()
                .totals
                .add(
                        tallyIsMulticast ? PortCounter.MULTICAST_XMIT_PACKETS : PortCounter.UNICAST_XMIT_PACKETS,
                        sentPackets);
        port.ledger()
                .totals
                .add(
                        tallyIsMulticast ? PortCounter.MULTICAST_RCV_PACKETS : PortCounter.UNICAST_RCV_PACKETS,
                        receivedPackets);
        if (vl != Lrh.MANAGEMENT_VL) {
            port.ledger().levels().add(true, tallySl, sentData);
            port.ledger().levels().add(false, tallySl, receivedData);
        }
        sentData = 0;
        sentPackets = 0;
        receivedData = 0;
        receivedPackets = 0;
    }

    /** For the counters that both the lane and its port have. */
    void count(Port port, PortCounter counter, long amount) {
        counters.add(counter, amount);
        port.ledger().totals.add(counter, amount);
    }

    Counters<LaneLoss> losses() {
        if (losses == null) {
            losses = new Counters<>(LaneLoss.values().length);
        }
        return losses;
    }
}
