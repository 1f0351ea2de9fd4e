package muslin.live;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import muslin.cluster.roce.Uplink;
import muslin.engine.Engine;
import muslin.engine.Event;
import muslin.wire.roce.Datagram;

/**
 * Empties the socket into the model, as fast as the host's link takes the packets. One call brings many messages, and a
 * message may be a train of datagrams that the kernel has kept together.
 */
final class UdpReceiver extends Event {
    private static final int MESSAGES = 16;
    private static final int MESSAGE_BYTES = 1 << 16;

    /** After so many datagrams the rest of the model gets a turn, whatever they held. */
    private static final int TURN_DATAGRAMS = 32;

    private final Engine engine;
    private final UdpSocket socket;
    private final Uplink uplink;
    private final UdpSender sender;
    private final Runnable onEmpty;
    private final MemorySegment bytes = Arena.ofAuto().allocate((long) MESSAGES * MESSAGE_BYTES, 64);
    private final UdpMessages messages = new UdpMessages(MESSAGES);
    private final Datagram datagram;
    private int received = MESSAGES;
    private int nextMessage = MESSAGES;

    // The part of the current message that is left, and the size of its datagrams.
    private int restAt;
    private int restBytes;
    private int segmentBytes;

    private int knownOverflows;

    /** After {@code onEmpty} nothing is read until {@link #resume}. */
    UdpReceiver(Engine engine, UdpSocket socket, int ipv4, Uplink uplink, UdpSender sender, Runnable onEmpty) {
        this.sender = sender;
        this.engine = engine;
        this.socket = socket;
        this.uplink = uplink;
        this.onEmpty = onEmpty;
        datagram = new Datagram(bytes.asByteBuffer(), ipv4);
        for (int message = 0; message < MESSAGES; message++) {
            messages.setBuffer(message, bytes.address() + (long) message * MESSAGE_BYTES, MESSAGE_BYTES);
        }
    }

    void resume() {
        engine.scheduleBy(this, engine.nowPs());
    }

    @Override
    protected void fire() {
        int taken = 0;
        for (; taken < TURN_DATAGRAMS && uplink.hasRoom(); taken++) {
            if (restBytes == 0 && !openMessage(taken == 0)) {
                if (taken == 0) {
                    onEmpty.run();
                    return;
                }
                break;
            }
            datagram.at = restAt;
            datagram.length = Math.min(restBytes, segmentBytes);
            restAt += datagram.length;
            restBytes -= datagram.length;
            uplink.accept(datagram);
        }
        long nextTurnPs = engine.nowPs() + (taken + 1) * uplink.packetTimePs();
        sender.expectAnswersUntil(nextTurnPs);
        engine.schedule(this, nextTurnPs);
    }

    /** The socket is read only at the start of a turn, when what came before has been dealt with. */
    private boolean openMessage(boolean mayRead) {
        if (nextMessage == received && !(mayRead && read())) {
            return false;
        }
        int message = nextMessage++;
        restAt = message * MESSAGE_BYTES;
        restBytes = messages.receivedBytes(message);
        long segment = messages.note(message, UdpSocket.SOL_UDP, UdpSocket.UDP_GRO);
        segmentBytes = segment > 0 ? (int) segment : restBytes;
        datagram.source = messages.source(message);
        datagram.sourcePort = messages.sourcePort(message);
        datagram.typeOfService = (int) messages.note(message, UdpSocket.SOL_IP, UdpSocket.IP_TOS);
        datagram.timeToLive = (int) messages.note(message, UdpSocket.SOL_IP, UdpSocket.IP_TTL);
        long overflows = messages.note(message, UdpSocket.SOL_SOCKET, UdpSocket.SO_RXQ_OVFL);
        if (overflows != UdpMessages.ABSENT && (int) overflows - knownOverflows > 0) {
            uplink.noteOverflows((int) overflows - knownOverflows);
            knownOverflows = (int) overflows;
        }
        return true;
    }

    private boolean read() {
        for (int message = 0; message < received; message++) {
            messages.makeRoomForNotes(message);
        }
        nextMessage = 0;
        received = (int) Math.max(0, Libc.RECVMMSG.call(socket.fd, messages.from(0), MESSAGES, 0));
        return received > 0;
    }
}
