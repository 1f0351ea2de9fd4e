package muslin.kernel;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import muslin.abi.ConstantNames;
import muslin.abi.Errno;
import muslin.abi.Ucma;
import muslin.abi.Uverbs;
import muslin.cm.CmEvent;
import muslin.cm.IpEndpoint;
import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.wire.ib.Cm;
import org.jspecify.annotations.Nullable;

/** Journals the calls of one host that fail, and its rdma_cm events that report a failure. */
final class Refusals {
    /** Libraries find their limits and addresses by trying these until one succeeds. */
    private static final Set<String> TRIED = Set.of("ibv_create_qp", "rdma_bind_addr");

    private final Journal journal;
    private final String place;
    /** For each of those calls, the process whose try failed last. */
    private final Map<String, Integer> triers = new HashMap<>();

    Refusals(Journal journal, String place) {
        this.journal = journal;
        this.place = place;
    }

    KernelException verb(UverbsCall call, KernelException refusal) {
        return add("ibv_" + lowerName(Uverbs.class, call.command & ~Uverbs.EXTENDED), call.caller, refusal);
    }

    KernelException cmCall(CmCall call, KernelException refusal) {
        return switch (call.command) {
            // Correct programs make these without knowing whether there is anything to do.
            case Ucma.GET_EVENT, Ucma.NOTIFY, Ucma.DISCONNECT -> refusal;
            case Ucma.BIND_IP -> add("rdma_bind_addr", call.caller, refusal);
            case Ucma.RESOLVE_IP -> add("rdma_resolve_addr", call.caller, refusal);
            case Ucma.JOIN_IP_MCAST -> add("rdma_join_multicast", call.caller, refusal);
            case Ucma.LEAVE_MCAST -> add("rdma_leave_multicast", call.caller, refusal);
            default -> add("rdma_" + lowerName(Ucma.class, call.command), call.caller, refusal);
        };
    }

    /** The caller's earlier failures of the call were tries, then, and no mistakes. */
    void succeeded(String call, Caller caller) {
        if (triers.remove(call, caller.pid())) {
            journal.excuseRefusals(place, call);
        }
    }

    private static String lowerName(Class<?> constants, int command) {
        return ConstantNames.of(constants, command).toLowerCase(Locale.ROOT);
    }

    private KernelException add(String call, Caller caller, KernelException refusal) {
        if (TRIED.contains(call)) {
            triers.put(call, caller.pid());
        }
        // Libraries also find out by trying what an adapter supports.
        journal.add(
                refusal.errno() == Errno.EOPNOTSUPP ? Journal.Kind.ROUTINE_REFUSAL : Journal.Kind.REFUSED_VERB,
                place,
                0,
                Cause.of(
                        "%s failed with %s: %s",
                        call, ConstantNames.of(Errno.class, refusal.errno()), requireNonNull(refusal.getMessage())));
        return refusal;
    }

    void cmEvent(CmEvent event, int status, @Nullable IpEndpoint peer) {
        int port = peer == null ? 0 : peer.port();
        Cause cause = switch (event) {
            case ROUTE_ERROR ->
                Cause.of(
                        status == -Errno.ETIMEDOUT
                                ? "no subnet manager answered the path query"
                                : "the subnet manager knows no path there in this host's partitions");
            case UNREACHABLE ->
                status < 0
                        ? Cause.of("the peer never answered")
                        : Cause.of("port %d took no datagram connection", port);
            case REJECTED ->
                switch (status) {
                    case Cm.REJECT_SERVICE_ID -> Cause.of("nothing listens on port %d there", port);
                    case Cm.REJECT_CONSUMER -> Cause.of("the peer's program rejected it, or gave its id up");
                    default -> Cause.of("the peer's connection manager gave reason %d", status);
                };
            default -> null;
        };
        if (cause != null) {
            cmFailure(event, cause);
        }
    }

    void cmFailure(CmEvent event, Cause cause) {
        journal.add(Journal.Kind.ERROR, place, 0, Cause.of("RDMA_CM_EVENT_%s: %s", event, cause));
    }
}
