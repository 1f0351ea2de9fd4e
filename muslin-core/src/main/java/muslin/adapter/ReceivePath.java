package muslin.adapter;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.engine.Timer;
import muslin.fabric.Discard;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketQueue;
import org.jspecify.annotations.Nullable;

/** From a port's link buffer, through the receive header queues, to the QPs and the management agents. */
public final class ReceivePath {
    /** No credits hold back VL15 or looped packets, so the port's buffer for them can overflow. */
    private static final int UNCREDITED_PACKETS = 4096;

    private static final long OVERFLOW_CHECK_PS = 10 * Engine.SECOND;

    private final Engine engine;
    private final AdapterPort port;
    private final ReceiveContext.Host host = new Handler();
    private ReceiveSettings settings = ReceiveSettings.DEFAULT;
    private @Nullable ReceiveContext[] contexts = new ReceiveContext[1 + settings.dataContexts()];
    private @Nullable ReceiveContext serving;
    /** Both wait for room in a ring, each in its order. The first kind keeps its credits. */
    private final PacketQueue credited = new PacketQueue();

    private final PacketQueue uncredited = new PacketQueue();
    private @Nullable Timer overflowCheck;
    private long servicePs;
    /** Several faults together can ask for more than the clock counts. */
    private BigInteger askedServicePs = BigInteger.ZERO;

    private boolean prescans;
    private boolean bouncesOnOverflow;

    ReceivePath(Engine engine, AdapterPort port) {
        this.engine = engine;
        this.port = port;
    }

    /** Only before any traffic. */
    public void configure(ReceiveSettings changed) {
        engine.check(
                Arrays.stream(contexts).allMatch(context -> context == null || context.isIdle()),
                "a ring in use was laid out anew");
        slowBy(changed.servicePs() - settings.servicePs());
        settings = changed;
        bouncesOnOverflow = changed.bouncesOnOverflow();
        contexts = new ReceiveContext[1 + changed.dataContexts()];
    }

    /** Adds to the time that the host takes for each packet. */
    public void slowBy(long extraPs) {
        askedServicePs = askedServicePs.add(BigInteger.valueOf(extraPs));
        servicePs = askedServicePs.min(BigInteger.valueOf(Engine.NEVER / 2)).longValue();
    }

    public boolean prescans() {
        return prescans;
    }

    public void setPrescan(boolean on) {
        prescans = on;
    }

    public boolean bouncesOnOverflow() {
        return bouncesOnOverflow;
    }

    public void setBouncesOnOverflow(boolean on) {
        bouncesOnOverflow = on;
    }

    public List<ContextDump> dump() {
        return IntStream.range(0, contexts.length)
                .mapToObj(number -> context(number).dump())
                .toList();
    }

    ReceiveContext context(int number) {
        ReceiveContext context = contexts[number];
        if (context == null) {
            context = contexts[number] = new ReceiveContext(engine, number, settings, host);
        }
        return context;
    }

    private ReceiveContext contextOf(Packet packet) {
        if (packet.vl() == Lrh.MANAGEMENT_VL || Lrh.isMulticast(packet.dlid())) {
            return context(0);
        }
        return context(contexts.length == 2 ? 1 : 1 + (packet.destinationQpn() >>> 8) % settings.dataContexts());
    }

    /** Takes over a packet, which came over the link or turned round inside the adapter. */
    void arrive(Packet packet, boolean looped) {
        boolean hasCredits = !looped && packet.vl() != Lrh.MANAGEMENT_VL;
        PacketQueue waiting = hasCredits ? credited : uncredited;
        if (waiting.size() == 0 && admit(packet, hasCredits)) {
            return;
        }
        if (hasCredits || waiting.size() < UNCREDITED_PACKETS) {
            waiting.add(packet);
        } else {
            overflow(packet);
        }
    }

    /** False if the packet must wait. */
    private boolean admit(Packet packet, boolean hasCredits) {
        ReceiveContext context = contextOf(packet);
        if (!settings.drops() && !context.hasRoomFor(packet)) {
            return false;
        }
        if (hasCredits) {
            port.link().freeBuffer(packet, engine.nowPs());
        }
        if (context.ring.isFull()) {
            context.countOverflow();
            port.drop(Journal.Kind.DROP, packet, Cause.of("the receive header queue is full: the host is too slow"));
            packet.release();
        } else {
            context.write(packet);
            context.interrupt();
        }
        return true;
    }

    private void admitWaiting(PacketQueue waiting, boolean hasCredits) {
        for (Packet next = waiting.peek(); next != null && contextOf(next).hasRoomFor(next); next = waiting.peek()) {
            admit(requireNonNull(waiting.poll()), hasCredits);
        }
    }

    private void overflow(Packet packet) {
        port.link()
                .discard(
                        packet,
                        Discard.BUFFER_OVERRUN,
                        Cause.of("the port's buffer has overflowed: the host is too slow"));
        if (bouncesOnOverflow) {
            overflowCheck = overflowCheck != null ? overflowCheck : new Timer(engine, port.link()::retrain);
            if (!overflowCheck.isRunning()) {
                overflowCheck.start(OVERFLOW_CHECK_PS - Math.floorMod(engine.nowPs(), OVERFLOW_CHECK_PS));
            }
        }
    }

    /** The context whose packet is being handled. */
    ReceiveContext serving() {
        return requireNonNull(serving);
    }

    private final class Handler implements ReceiveContext.Host {
        @Override
        public long servicePs() {
            return servicePs;
        }

        @Override
        public boolean prescans() {
            return prescans;
        }

        @Override
        public void prescan(Packet packet) {
            if (CongestionNotices.isMarked(packet)) {
                CongestionNotices.actOn(packet, port, true);
            }
        }

        @Override
        public void handle(Packet packet, ReceiveContext context) {
            serving = context;
            port.dispatch(packet);
            packet.release();
        }

        @Override
        public void handleHeader(Packet packet, ReceiveContext context) {
            serving = context;
            port.drop(Journal.Kind.DROP, packet, Cause.of("its payload found no buffer: the host is too slow"));
            port.transport().receiveHeader(packet, port);
            packet.release();
        }

        @Override
        public void skip(Packet packet) {
            port.drop(Journal.Kind.DROP, packet, Cause.of("its entry in the receive header queue has a wrong stamp"));
            packet.release();
        }

        @Override
        public void spaceFreed() {
            if (credited.size() + uncredited.size() > 0) {
                admitWaiting(uncredited, false);
                admitWaiting(credited, true);
            }
        }
    }
}
