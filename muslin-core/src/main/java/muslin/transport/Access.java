package muslin.transport;

import java.util.List;
import java.util.stream.IntStream;

/** Rights to a region or through a QP, with the values that verbs give them. */
public final class Access {
    public static final int LOCAL_READ = 0;
    public static final int LOCAL_WRITE = 1;
    public static final int REMOTE_WRITE = 2;
    public static final int REMOTE_READ = 4;
    public static final int REMOTE_ATOMIC = 8;
    public static final int ALL = LOCAL_WRITE | REMOTE_WRITE | REMOTE_READ | REMOTE_ATOMIC;

    /** Windows may be bound to the region. */
    public static final int BIND = 16;

    /** Requests name the memory by its offset from the start. */
    public static final int ZERO_BASED = 32;

    /** The region need not be mapped until it is used. */
    public static final int ON_DEMAND = 64;

    static final int REMOTE_WRITES = REMOTE_WRITE | REMOTE_ATOMIC;
    static final int WRITES = LOCAL_WRITE | REMOTE_WRITES;

    private static final List<String> NAMES = List.of(
            "LOCAL_WRITE", "REMOTE_WRITE", "REMOTE_READ", "REMOTE_ATOMIC", "MW_BIND", "ZERO_BASED", "ON_DEMAND");

    private Access() {}

    /** The rights as verbs names them after {@code IBV_ACCESS_}. */
    public static List<String> names(int rights) {
        return IntStream.range(0, NAMES.size())
                .filter(bit -> grants(rights, 1 << bit))
                .mapToObj(NAMES::get)
                .toList();
    }

    static String missing(int rights, int wanted) {
        return "IBV_ACCESS_" + String.join(" and IBV_ACCESS_", names(wanted & ~rights));
    }

    static boolean grants(int rights, int wanted) {
        return (rights & wanted) == wanted;
    }
}
