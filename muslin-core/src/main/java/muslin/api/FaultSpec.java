package muslin.api;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.text.Times;

/**
 * A fault as {@code muslin fault} takes it, for {@link Muslin#inject}. It is immutable. An option that the kind of
 * fault does not have is refused at once.
 */
public final class FaultSpec {
    private final FaultKind kind;
    private final String place;
    private final Map<String, String> options;

    private FaultSpec(FaultKind kind, String place, Map<String, String> options) {
        this.kind = kind;
        this.place = place;
        this.options = options;
    }

    private static FaultSpec of(FaultKind kind, String place) {
        return new FaultSpec(kind, place, Map.of());
    }

    /** Loses packets on the place's links. */
    public static FaultSpec drop(String place) {
        return of(FaultKind.DROP, place);
    }

    /** Damages packets, so that their CRC fails. */
    public static FaultSpec corrupt(String place) {
        return of(FaultKind.CORRUPT, place);
    }

    /** Delivers packets twice. */
    public static FaultSpec duplicate(String place) {
        return of(FaultKind.DUPLICATE, place);
    }

    /** Lets packets be overtaken. */
    public static FaultSpec reorder(String place) {
        return of(FaultKind.REORDER, place);
    }

    /** Holds packets back. */
    public static FaultSpec delay(String place, Duration by) {
        return of(FaultKind.DELAY, place).with("by", by);
    }

    /** Pulls the place's cables. */
    public static FaultSpec linkDown(String place) {
        return of(FaultKind.LINK_DOWN, place);
    }

    /** Narrows the place's links to 1, 2, 4 or 8 lanes. */
    public static FaultSpec degrade(String place, int width) {
        return of(FaultKind.DEGRADE, place).with("width", width + "x");
    }

    /** Makes a node lose every packet while its links stay up. */
    public static FaultSpec silence(String node) {
        return of(FaultKind.SILENCE, node);
    }

    /** Makes a host take so much longer over each packet that it receives. */
    public static FaultSpec slowHost(String host, Duration by) {
        return of(FaultKind.SLOW_HOST, host).with("by", by);
    }

    /** Puts a QP in the Error state. */
    public static FaultSpec qpError(String host, int qpn) {
        return of(FaultKind.QP_ERROR, host).qpn(qpn);
    }

    /** Hits each packet with this probability, from 0 to 1, and not every one. */
    public FaultSpec rate(double probability) {
        return with("rate", String.valueOf(probability));
    }

    /** Hits only the packet of this number, counted from 1. */
    public FaultSpec nth(long packet) {
        return with("nth", String.valueOf(packet));
    }

    /** Hits only packets with this opcode, such as {@code ack} or {@code write}. */
    public FaultSpec opcode(String name) {
        return with("opcode", name);
    }

    /** Hits only packets from or to this QP. */
    public FaultSpec qpn(int number) {
        return with("qpn", String.valueOf(number));
    }

    /** Hits only packets that leave the place. */
    public FaultSpec outbound() {
        return with("direction", "out");
    }

    /** Hits only packets that arrive at the place. */
    public FaultSpec inbound() {
        return with("direction", "in");
    }

    /** Begins so long after it is injected. */
    public FaultSpec after(Duration time) {
        return with("at", time);
    }

    /** Ends by itself, so long after it has begun. */
    public FaultSpec lasting(Duration time) {
        return with("for", time);
    }

    private FaultSpec with(String option, Duration time) {
        return with(option, Times.exact(Model.picoseconds(time)));
    }

    private FaultSpec with(String option, String value) {
        plan().with(option, value);
        var more = new LinkedHashMap<>(options);
        more.put(option, value);
        return new FaultSpec(kind, place, more);
    }

    FaultPlan plan() {
        var plan = new FaultPlan(kind, place);
        options.forEach(plan::with);
        return plan;
    }

    /** As it would be typed after {@code muslin fault}. */
    @Override
    public String toString() {
        return plan().toString();
    }
}
