package muslin.wire.roce;

import static muslin.wire.Framing.MalformedException.require;
import static muslin.wire.Framing.MalformedException.requireCrc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import muslin.wire.Bth;
import muslin.wire.Framing.MalformedException;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.Packet;
import muslin.wire.PacketCodec;
import muslin.wire.PacketPool;
import org.jspecify.annotations.Nullable;

/**
 * Turns a packet into an Ethernet frame or into the payload of a UDP datagram, and back. An instance belongs to one
 * thread. A decoded packet still lacks its LIDs.
 */
public final class RoceCodec {
    /** From the BTH to the ICRC. */
    public static final int MAX_DATAGRAM_BYTES =
            Bth.BYTES + Packet.MAX_EXTENSION_BYTES + Mtu.MAX_BYTES + Packet.ICRC_BYTES;

    static final int MAX_FRAME_BYTES = EthernetHeader.BYTES + Grh.BYTES + Udp.BYTES + MAX_DATAGRAM_BYTES;

    private static final int IP_AT = EthernetHeader.BYTES;
    private static final int DATAGRAM_AT = IP_AT + Ipv4.BYTES + Udp.BYTES;
    private static final int ADDRESSES_AT = Grh.SOURCE_PREFIX.bit() / 8;
    private static final VarHandle TRAILER = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle BUFFER_TRAILER =
            MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final Icrc icrc = new Icrc();
    private final byte[] scratch = new byte[MAX_FRAME_BYTES];

    public static boolean isIpv4(Packet packet) {
        return IpGids.isIpv4(
                Grh.SOURCE_PREFIX.get(packet.headers, Lrh.BYTES), Grh.SOURCE_GUID.get(packet.headers, Lrh.BYTES));
    }

    public static int sourceIpv4(Packet packet) {
        return (int) Grh.SOURCE_GUID.get(packet.headers, Lrh.BYTES);
    }

    public static int destinationIpv4(Packet packet) {
        return (int) Grh.DESTINATION_GUID.get(packet.headers, Lrh.BYTES);
    }

    /** From the BTH to the ICRC. */
    public static int datagramBytes(Packet packet) {
        return Grh.PAYLOAD_BYTES.get(packet.headers, Lrh.BYTES);
    }

    /** The BTH and its extensions. */
    public static int transportHeaderBytes(Packet packet) {
        return packet.headerBytes() - packet.bthAt();
    }

    /** From the Ethernet header to the ICRC. */
    public static int frameBytes(Packet packet) {
        return IP_AT + (isIpv4(packet) ? Ipv4.BYTES : Grh.BYTES) + Udp.BYTES + datagramBytes(packet);
    }

    static int ipBytes(byte[] frame) {
        return EthernetHeader.TYPE.get(frame, 0) == EthernetHeader.TYPE_IPV4 ? Ipv4.BYTES : Grh.BYTES;
    }

    /** The 40 bytes before a received datagram: an IPv6 header, or 20 zeros and an IPv4 header. */
    public static void putNetworkHeader(Packet packet, byte[] into) {
        Arrays.fill(into, 0, Grh.BYTES, (byte) 0);
        putIp(packet, 0, into, isIpv4(packet) ? Grh.BYTES - Ipv4.BYTES : 0);
    }

    /** Returns where the header ends. */
    private static int putIp(Packet packet, int identification, byte[] into, int at) {
        int udpBytes = Udp.BYTES + datagramBytes(packet);
        if (isIpv4(packet)) {
            Ipv4.put(
                    into,
                    at,
                    sourceIpv4(packet),
                    destinationIpv4(packet),
                    udpBytes,
                    Grh.TRAFFIC_CLASS.get(packet.headers, Lrh.BYTES),
                    Grh.HOP_LIMIT.get(packet.headers, Lrh.BYTES));
            Ipv4.finish(into, at, identification);
            return at + Ipv4.BYTES;
        }
        System.arraycopy(packet.headers, Lrh.BYTES, into, at, Grh.BYTES);
        Grh.PAYLOAD_BYTES.set(into, at, udpBytes);
        Grh.NEXT_HEADER.set(into, at, Udp.PROTOCOL);
        return at + Grh.BYTES;
    }

    /** Returns where the payload starts. */
    private int putHeaders(Packet packet, Envelope envelope) {
        int type = isIpv4(packet) ? EthernetHeader.TYPE_IPV4 : EthernetHeader.TYPE_IPV6;
        EthernetHeader.put(scratch, envelope.destinationMac, envelope.sourceMac, type);
        int udpAt = putIp(packet, envelope.identification, scratch, IP_AT);
        Udp.put(scratch, udpAt, envelope.sourcePort, Udp.BYTES + datagramBytes(packet));
        System.arraycopy(packet.headers, packet.bthAt(), scratch, udpAt + Udp.BYTES, transportHeaderBytes(packet));
        return udpAt + Udp.BYTES + transportHeaderBytes(packet);
    }

    /** A frame's bytes before the payload. */
    public byte[] headers(Packet packet, Envelope envelope) {
        return Arrays.copyOf(scratch, putHeaders(packet, envelope));
    }

    /** The frame without its FCS, or null if the payload is no longer to be had. */
    public byte @Nullable [] encode(Packet packet, Envelope envelope) {
        if (!packet.fetchPayload()) {
            return null;
        }
        byte[] frame = new byte[frameBytes(packet)];
        int payloadAt = putHeaders(packet, envelope);
        int icrcAt = frame.length - Packet.ICRC_BYTES;
        System.arraycopy(scratch, 0, frame, 0, payloadAt);
        System.arraycopy(packet.heldPayload(), 0, frame, payloadAt, packet.payloadBytes());
        TRAILER.set(frame, icrcAt, icrc.start(frame, icrcAt).value());
        return frame;
    }

    /**
     * Makes a datagram around a payload that is in place already. The buffer's position and limit change.
     *
     * @param envelope what the socket will put into the IP and UDP headers
     */
    public void completeDatagram(Packet packet, Envelope envelope, ByteBuffer buffer, int at) {
        int payloadAt = at + transportHeaderBytes(packet);
        int icrcAt = at + datagramBytes(packet) - Packet.ICRC_BYTES;
        buffer.clear().put(at, packet.headers, packet.bthAt(), payloadAt - at);
        for (int padAt = payloadAt + packet.payloadBytes(); padAt < icrcAt; padAt++) {
            buffer.put(padAt, (byte) 0);
        }
        icrc.start(scratch, putHeaders(packet, envelope))
                .add(buffer.limit(icrcAt).position(payloadAt));
        BUFFER_TRAILER.set(buffer.clear(), icrcAt, icrc.value());
    }

    /** Reads a frame without its FCS, and fills in the envelope. */
    public Packet decode(byte[] frame, Envelope envelope, PacketPool pool) throws MalformedException {
        require(frame.length >= DATAGRAM_AT, "shorter than an IP and a UDP header");
        int udpAt = IP_AT + ipBytes(frame);
        int udpBytes = frame.length - udpAt;
        require(
                udpBytes >= Udp.BYTES && (ipBytes(frame) == Ipv4.BYTES ? isIpv4Udp(frame) : isIpv6Udp(frame)),
                "not one whole UDP datagram");
        require(Udp.DESTINATION_PORT.get(frame, udpAt) == Udp.ROCE_PORT, "for another UDP port");
        require(Udp.LENGTH.get(frame, udpAt) == udpBytes, "the UDP header gives another length");
        requireLength(udpBytes - Udp.BYTES);
        requireCrc(icrcDifference(frame, frame.length) == 0, "ICRC");
        envelope.destinationMac = EthernetHeader.destination(frame);
        envelope.sourceMac = EthernetHeader.source(frame);
        envelope.identification = ipBytes(frame) == Ipv4.BYTES ? Ipv4.IDENTIFICATION.get(frame, IP_AT) : 0;
        envelope.sourcePort = Udp.SOURCE_PORT.get(frame, udpAt);
        return unpack(frame, frame.length, pool);
    }

    private static boolean isIpv4Udp(byte[] frame) {
        return Ipv4.VERSION_AND_WORDS.get(frame, IP_AT) == Ipv4.PLAIN
                && Ipv4.PROTOCOL.get(frame, IP_AT) == Udp.PROTOCOL
                && Ipv4.FRAGMENT.get(frame, IP_AT) == Ipv4.DONT_FRAGMENT
                && Ipv4.LENGTH.get(frame, IP_AT) == frame.length - IP_AT;
    }

    private static boolean isIpv6Udp(byte[] frame) {
        return EthernetHeader.TYPE.get(frame, 0) == EthernetHeader.TYPE_IPV6
                && Grh.NEXT_HEADER.get(frame, IP_AT) == Udp.PROTOCOL
                && Grh.PAYLOAD_BYTES.get(frame, IP_AT) == frame.length - IP_AT - Grh.BYTES;
    }

    /** Reads what a UDP socket has received. That lacks the IP identification, which is worked out from the ICRC. */
    public Packet decodeDatagram(Datagram datagram, PacketPool pool) throws MalformedException {
        requireLength(datagram.length);
        int length = DATAGRAM_AT + datagram.length;
        int udpBytes = Udp.BYTES + datagram.length;
        EthernetHeader.TYPE.set(scratch, 0, EthernetHeader.TYPE_IPV4);
        Ipv4.put(
                scratch,
                IP_AT,
                datagram.source,
                datagram.destination,
                udpBytes,
                datagram.typeOfService,
                datagram.timeToLive);
        Udp.put(scratch, IP_AT + Ipv4.BYTES, datagram.sourcePort, udpBytes);
        datagram.buffer.get(datagram.at, scratch, DATAGRAM_AT, datagram.length);
        int coveredBytes = length - IP_AT - Packet.ICRC_BYTES;
        datagram.identification = Icrc.identificationFor(icrcDifference(scratch, length), coveredBytes);
        requireCrc(datagram.identification >= 0, "ICRC");
        return unpack(scratch, length, pool);
    }

    private static void requireLength(int datagramBytes) throws MalformedException {
        require(datagramBytes >= Bth.BYTES + Packet.ICRC_BYTES, "shorter than the smallest packet");
        require(datagramBytes <= MAX_DATAGRAM_BYTES, "longer than the largest packet");
        require(datagramBytes % 4 == 0, "not a whole number of words");
    }

    private int icrcDifference(byte[] frame, int length) {
        int icrcAt = length - Packet.ICRC_BYTES;
        return (int) TRAILER.get(frame, icrcAt) ^ icrc.start(frame, icrcAt).value();
    }

    private static Packet unpack(byte[] frame, int length, PacketPool pool) throws MalformedException {
        int bthAt = IP_AT + ipBytes(frame) + Udp.BYTES;
        require(!Bth.VERSION.isSet(frame, bthAt), "of an unknown transport version");
        Packet packet = PacketCodec.unpack(frame, bthAt, length - Packet.ICRC_BYTES, true, pool);
        byte[] headers = packet.headers;
        if (ipBytes(frame) == Ipv4.BYTES) {
            Grh.TRAFFIC_CLASS.set(headers, Lrh.BYTES, Ipv4.TYPE_OF_SERVICE.get(frame, IP_AT));
            Grh.HOP_LIMIT.set(headers, Lrh.BYTES, Ipv4.TIME_TO_LIVE.get(frame, IP_AT));
            Grh.SOURCE_GUID.set(headers, Lrh.BYTES, IpGids.suffixOf(Ipv4.SOURCE.get(frame, IP_AT)));
            Grh.DESTINATION_GUID.set(headers, Lrh.BYTES, IpGids.suffixOf(Ipv4.DESTINATION.get(frame, IP_AT)));
        } else {
            Grh.TRAFFIC_CLASS.set(headers, Lrh.BYTES, Grh.TRAFFIC_CLASS.get(frame, IP_AT));
            Grh.FLOW_LABEL.set(headers, Lrh.BYTES, Grh.FLOW_LABEL.get(frame, IP_AT));
            Grh.HOP_LIMIT.set(headers, Lrh.BYTES, Grh.HOP_LIMIT.get(frame, IP_AT));
            System.arraycopy(frame, IP_AT + ADDRESSES_AT, headers, Lrh.BYTES + ADDRESSES_AT, Grh.BYTES - ADDRESSES_AT);
        }
        measure(packet);
        return packet;
    }

    /** Ports take a packet for its words and a VCRC. Here those come to the frame and its FCS. */
    public static void measure(Packet packet) {
        Lrh.PACKET_WORDS.set(
                packet.headers, 0, (frameBytes(packet) + EthernetHeader.FCS_BYTES - Packet.VCRC_BYTES) / 4);
    }
}
