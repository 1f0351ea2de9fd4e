package muslin.cluster.fault;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import muslin.text.Nearest;
import muslin.wire.Aeth;
import muslin.wire.Mad;
import muslin.wire.Opcode;
import muslin.wire.Packet;

/** The names by which a fault picks packets: one opcode, or all those of a kind. */
final class OpcodeNames {
    private static final Map<String, Predicate<Packet>> NAMES = new LinkedHashMap<>();

    static {
        for (Opcode.Kind kind : EnumSet.range(Opcode.Kind.SEND, Opcode.Kind.READ_RESPONSE)) {
            NAMES.put(Nearest.label(kind), packet -> packet.opcode().kind() == kind && !isMad(packet));
        }
        NAMES.put("ack", packet -> packet.opcode().kind() == Opcode.Kind.ACKNOWLEDGE && !isNak(packet));
        NAMES.put("nak", packet -> packet.opcode() == Opcode.ACKNOWLEDGE && isNak(packet));
        NAMES.put("mad", OpcodeNames::isMad);
        for (Opcode opcode : EnumSet.complementOf(EnumSet.of(Opcode.UNKNOWN))) {
            NAMES.put(Nearest.label(opcode), packet -> packet.opcode() == opcode);
        }
    }

    private OpcodeNames() {}

    /** Also takes the specification's and rdma-core's spellings, such as {@code RC_RDMA_WRITE_ONLY}. */
    static Predicate<Packet> parse(String text) {
        String name = text.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[_ ]", "-")
                .replaceFirst("^(ibv-(opcode|wr)-)?([ru]c-)?(rdma-)?", "")
                .replace("-with-", "-")
                .replace("ud-send-only", "ud-send");
        return requireNonNull(NAMES.get(Nearest.choice("an opcode", name, List.copyOf(NAMES.keySet()), same -> same)));
    }

    private static boolean isMad(Packet packet) {
        return packet.destinationQpn() <= Mad.GENERAL_QPN;
    }

    private static boolean isNak(Packet packet) {
        return (Aeth.SYNDROME.get(packet.headers, packet.extensionAt()) & Aeth.KIND_MASK) != Aeth.ACK;
    }
}
