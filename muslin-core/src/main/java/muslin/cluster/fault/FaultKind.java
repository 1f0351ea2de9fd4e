package muslin.cluster.fault;

import java.util.List;
import muslin.text.Nearest;

/** What a fault does. */
public enum FaultKind {
    DROP,
    CORRUPT,
    DUPLICATE,
    REORDER,
    DELAY,
    LINK_DOWN,
    DEGRADE,
    SILENCE,
    SLOW_HOST,
    QP_ERROR;

    public static FaultKind parse(String text) {
        return Nearest.constant("a fault", text, FaultKind.class);
    }

    List<String> options() {
        return switch (this) {
            case DROP, CORRUPT, DUPLICATE -> List.of("rate", "nth", "opcode", "qpn", "direction", "at", "for");
            case REORDER, DELAY -> List.of("rate", "nth", "opcode", "qpn", "direction", "by", "at", "for");
            case LINK_DOWN, SILENCE -> List.of("at", "for");
            case DEGRADE -> List.of("width", "speed", "at", "for");
            case SLOW_HOST -> List.of("by", "at", "for");
            case QP_ERROR -> List.of("qpn", "at");
        };
    }
}
