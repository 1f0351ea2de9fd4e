package muslin.wire.roce;

import muslin.wire.Framing;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import org.jspecify.annotations.Nullable;

/** The frames of a modelled Ethernet. A port's MAC address ends in the LID that the switches know it by. */
public final class RoceFraming implements Framing {
    /** Locally administered. */
    private static final long STATION_MACS = 0x024D_5500_0000L;

    private static final long IPV4_GROUP_MACS = 0x0100_5E00_0000L;
    private static final long IPV6_GROUP_MACS = 0x3333_0000_0000L;
    private static final int FIRST_SOURCE_PORT = 0xC000;

    private final RoceCodec codec = new RoceCodec();
    private final Envelope envelope = new Envelope();

    /** A QP keeps to one source port, by which routers keep its packets in order. */
    private Envelope envelopeOf(Packet packet) {
        long suffix = Grh.DESTINATION_GUID.get(packet.headers, Lrh.BYTES);
        long group = RoceCodec.isIpv4(packet)
                ? IPV4_GROUP_MACS | (suffix & 0x7F_FFFF)
                : IPV6_GROUP_MACS | (suffix & 0xFFFF_FFFFL);
        envelope.destinationMac = Lrh.isMulticast(packet.dlid()) ? group : STATION_MACS | packet.dlid();
        envelope.sourceMac = STATION_MACS | packet.slid();
        envelope.identification = 0;
        envelope.sourcePort = FIRST_SOURCE_PORT | (packet.sourceQpn * 0x9E37_79B9) >>> 18;
        return envelope;
    }

    @Override
    public byte[] headers(Packet packet) {
        return codec.headers(packet, envelopeOf(packet));
    }

    @Override
    public int checkedBytes(Packet packet) {
        return RoceCodec.frameBytes(packet);
    }

    @Override
    public int wireBytes(Packet packet) {
        return RoceCodec.frameBytes(packet);
    }

    @Override
    public byte @Nullable [] encode(Packet packet) {
        return codec.encode(packet, envelopeOf(packet));
    }

    @Override
    public Packet decode(byte[] wire, PacketPool pool) throws MalformedException {
        return codec.decode(wire, envelope, pool);
    }
}
