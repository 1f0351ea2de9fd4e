package muslin.live;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import muslin.abi.Errno;
import muslin.cluster.roce.Uplink;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.transport.PayloadGather;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketQueue;
import muslin.wire.roce.Envelope;
import muslin.wire.roce.Ipv4;
import muslin.wire.roce.RoceCodec;
import muslin.wire.roce.Udp;

/**
 * Sends packets as datagrams, a batch with one call. Neighbours of one size for one peer go as a train, which the kernel
 * cuts up. While the socket is full, packets keep their credits, and so hold back the host's port.
 */
final class UdpSender implements Packet.Receiver {
    /** Also the most that Linux takes as a train. */
    private static final int BATCH_PACKETS = 64;

    private static final int TRAIN_BYTES = 0xFFFF - Ipv4.BYTES - Udp.BYTES;

    /** A batch goes when a fast link has been idle for so long, which is two of its largest packets. */
    private static final long LULL_PS = 400 * Engine.NANOSECOND;

    private static final long FULL_SOCKET_PS = 100 * Engine.MICROSECOND;

    private final Engine engine;
    private final UdpSocket socket;
    private final Uplink uplink;
    private final Timer due;
    private final MemorySegment bytes =
            Arena.ofAuto().allocate((long) BATCH_PACKETS * RoceCodec.MAX_DATAGRAM_BYTES, 64);
    private final ByteBuffer buffer = bytes.asByteBuffer();
    private final PayloadGather payloads = new PayloadGather(bytes);
    private final UdpMessages trains = new UdpMessages(BATCH_PACKETS);
    private final RoceCodec codec = new RoceCodec();
    private final Envelope envelope = new Envelope();
    private final PacketQueue heldBack = new PacketQueue();

    private final List<Packet> batch = new ArrayList<>(BATCH_PACKETS);

    /** Where each packet's datagram starts, and where the last one ends. */
    private final int[] starts = new int[BATCH_PACKETS + 1];

    /** Each train's first packet, and the one after its last. */
    private final int[] firstOfTrain = new int[BATCH_PACKETS];

    private final int[] endOfTrain = new int[BATCH_PACKETS];
    private long latestPs;
    private long answersUntilPs;
    private int trainCount;
    private int sentTrains;
    private boolean makesTrains;

    UdpSender(Engine engine, UdpSocket socket, Uplink uplink) {
        this.engine = engine;
        this.socket = socket;
        answersUntilPs = engine.nowPs();
        this.uplink = uplink;
        due = new Timer(engine, this::flush);
        makesTrains = socket.segments;
        envelope.sourcePort = Udp.ROCE_PORT;
    }

    private boolean isBlocked() {
        return sentTrains < trainCount;
    }

    @Override
    public void arrive(Packet packet) {
        if (isBlocked()) {
            heldBack.add(packet);
            return;
        }
        uplink.dequeue(packet);
        starts[batch.size() + 1] = starts[batch.size()] + RoceCodec.datagramBytes(packet);
        if (batch.isEmpty()) {
            latestPs = engine.nowPs() + uplink.longestAckDelayPs();
        }
        batch.add(packet);
        if (batch.size() == BATCH_PACKETS) {
            flush();
        } else {
            due.start(Math.max(LULL_PS, waitForAnswersPs()));
        }
    }

    /** Packets arrive until then. Their ACKs wait for each other, since each call wakes the peer. */
    void expectAnswersUntil(long timePs) {
        answersUntilPs = timePs;
        if (!batch.isEmpty() && !isBlocked() && waitForAnswersPs() > LULL_PS) {
            due.start(waitForAnswersPs());
        }
    }

    private long waitForAnswersPs() {
        return Math.min(answersUntilPs + LULL_PS - engine.nowPs(), latestPs - engine.nowPs());
    }

    private void flush() {
        due.stop();
        if (!isBlocked()) {
            payloads.begin();
            for (int i = 0; i < batch.size(); i++) {
                payloads.add(i, batch.get(i), starts[i] + RoceCodec.transportHeaderBytes(batch.get(i)));
            }
            payloads.finish();
            formTrains(0);
        }
        if (!send()) {
            due.start(FULL_SOCKET_PS);
            return;
        }
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).release();
        }
        batch.clear();
        while (heldBack.size() > 0 && !isBlocked()) {
            arrive(requireNonNull(heldBack.poll()));
        }
    }

    /** A packet whose payload is missing is left out, as one that its sender has stopped sending. */
    private void formTrains(int firstPacket) {
        trainCount = 0;
        sentTrains = 0;
        int first = firstPacket;
        while (first < batch.size()) {
            int end = first + 1;
            if (!payloads.isMissing(first)) {
                while (end < batch.size() && follows(first, end)) {
                    end++;
                }
                addTrain(first, end);
            }
            first = end;
        }
    }

    /** Only a train's last datagram may be shorter than its first. */
    private boolean follows(int first, int next) {
        return makesTrains
                && !payloads.isMissing(next)
                && length(next - 1) == length(first)
                && length(next) <= length(first)
                && starts[next + 1] - starts[first] <= TRAIN_BYTES
                && RoceCodec.destinationIpv4(batch.get(next)) == RoceCodec.destinationIpv4(batch.get(first))
                && typeOfService(next) == typeOfService(first);
    }

    private int length(int packet) {
        return starts[packet + 1] - starts[packet];
    }

    private int typeOfService(int packet) {
        return Grh.TRAFFIC_CLASS.get(batch.get(packet).headers, Lrh.BYTES);
    }

    private void addTrain(int first, int end) {
        for (int i = first; i < end; i++) {
            envelope.identification = i - first;
            codec.completeDatagram(batch.get(i), envelope, buffer, starts[i]);
        }
        int train = trainCount++;
        firstOfTrain[train] = first;
        endOfTrain[train] = end;
        trains.setBuffer(train, bytes.address() + starts[first], starts[end] - starts[first]);
        trains.setDestination(train, RoceCodec.destinationIpv4(batch.get(first)));
        if (end - first > 1) {
            trains.addNote(train, UdpSocket.SOL_UDP, UdpSocket.UDP_SEGMENT, length(first), Short.BYTES);
        }
        if (typeOfService(first) != 0) {
            trains.addNote(train, UdpSocket.SOL_IP, UdpSocket.IP_TOS, typeOfService(first), Integer.BYTES);
        }
    }

    /** False if the socket is full. */
    private boolean send() {
        while (isBlocked()) {
            long sent = Libc.SENDMMSG.call(socket.fd, trains.from(sentTrains), trainCount - sentTrains, 0);
            if (sent == -Errno.EAGAIN) {
                return false;
            } else if (sent > 0) {
                sentTrains += (int) sent;
            } else if (sent == -Errno.EIO && makesTrains) {
                // The way out cannot take trains: IPsec, or on older kernels a device that makes no checksums.
                makesTrains = false;
                formTrains(firstOfTrain[sentTrains]);
            } else {
                giveUp(sentTrains++, (int) -sent);
            }
        }
        return true;
    }

    private void giveUp(int train, int errno) {
        boolean isTrain = endOfTrain[train] - firstOfTrain[train] > 1;
        Cause cause = errno == Errno.EMSGSIZE || (errno == Errno.EINVAL && isTrain)
                ? Cause.of(
                        "its %d bytes of IP exceed the MTU of the path: use a smaller path_mtu",
                        Ipv4.BYTES + Udp.BYTES + length(firstOfTrain[train]))
                : Cause.of("the machine would not send it: %s", Libc.describe(errno));
        for (int i = firstOfTrain[train]; i < endOfTrain[train]; i++) {
            uplink.noteUnsent(batch.get(i), cause);
        }
    }
}
