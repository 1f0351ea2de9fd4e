package muslin.cluster.fault;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import muslin.fabric.LinkSpeed;
import muslin.text.Nearest;
import muslin.text.Numbers;
import muslin.text.Times;
import muslin.wire.Packet;
import muslin.wire.Psn;
import org.jspecify.annotations.Nullable;

/** A fault as a user asks for it. Each option is checked as it is set. */
public final class FaultPlan {
    public static final List<String> OPTIONS =
            List.of("rate", "nth", "opcode", "qpn", "direction", "by", "width", "speed", "at", "for");

    static final int UNSET = -1;

    /** As seen from the place. */
    enum Direction {
        OUT,
        IN,
        BOTH
    }

    final FaultKind kind;
    final String place;
    double rate = 1;
    long nth = UNSET;
    Predicate<Packet> opcode = _ -> true;
    int qpn = UNSET;
    Direction direction = Direction.BOTH;
    long byPs = UNSET;
    int width = UNSET;

    @Nullable
    LinkSpeed speed;

    long atPs;
    long forPs = UNSET;

    private final Map<String, String> given = new LinkedHashMap<>();

    public FaultPlan(FaultKind kind, String place) {
        this.kind = kind;
        this.place = place.strip();
    }

    public FaultPlan with(String option, String value) {
        if (!kind.options().contains(option)) {
            throw new IllegalArgumentException(Nearest.label(kind) + " has no option '" + option + "': it takes "
                    + String.join(", ", kind.options()));
        }
        switch (option) {
            case "rate" -> rate = Numbers.share("rate", value);
            case "nth" -> nth = Numbers.whole("nth", value, 1, Long.MAX_VALUE);
            case "opcode" -> opcode = OpcodeNames.parse(value);
            case "qpn" -> qpn = (int) Numbers.whole("qpn", value, 0, Psn.MASK);
            case "direction" -> direction = Nearest.constant("a direction", value, Direction.class);
            case "by" -> byPs = Times.parsePs(value);
            case "width" ->
                width = Nearest.choice(
                        "a width",
                        value.strip().replaceFirst("\\d$", "$0x"),
                        List.of(1, 2, 3, 4, 8),
                        lanes -> lanes + "x");
            case "speed" -> speed = Nearest.choice("a speed", value, List.of(LinkSpeed.values()), LinkSpeed::name);
            case "at" -> atPs = Times.parsePs(value);
            default -> forPs = Times.parsePs(value);
        }
        given.put(option, value.replaceAll("\\s", ""));
        return this;
    }

    /** For a choice of packets that no option can make. */
    public FaultPlan narrowedTo(Predicate<Packet> wanted) {
        opcode = opcode.and(wanted);
        return this;
    }

    void checkComplete() {
        if (given.containsKey("rate") && nth != UNSET) {
            throw new IllegalArgumentException("give either rate or nth, not both");
        }
        if ((kind == FaultKind.DELAY || kind == FaultKind.SLOW_HOST) && byPs == UNSET) {
            throw new IllegalArgumentException(Nearest.label(kind) + " needs a time, as in --by 50us");
        }
        if (kind == FaultKind.DEGRADE && width == UNSET && speed == null) {
            throw new IllegalArgumentException("degrade needs a width or a speed, as in --width 1x");
        }
    }

    boolean matches(Packet packet) {
        return opcode.test(packet) && (qpn == UNSET || qpn == packet.destinationQpn() || qpn == packet.sourceQpn);
    }

    /** As it would be typed after {@code muslin fault}. */
    @Override
    public String toString() {
        var words = new StringJoiner(" ").add(Nearest.label(kind)).add(place);
        given.forEach((option, value) -> words.add("--" + option).add(value));
        return words.toString();
    }
}
