package muslin.api;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.cluster.Cluster;
import muslin.fabric.PortState;
import muslin.transport.Access;
import muslin.transport.Limits;
import muslin.transport.MemoryRegion;
import muslin.transport.ProtectionDomain;
import muslin.transport.SegmentMemory;
import muslin.transport.Transport;
import muslin.transport.VerbsException;
import muslin.wire.PortAddress;

/** One port of a host's adapter, with a protection domain of its own. */
public final class Device implements AutoCloseable {
    private static final int PAGE_BYTES = 4096;

    /** Stands for the fabric's own threads, in asking a segment whether they may use it. */
    private static final Thread STRANGER = new Thread();

    final Model model;
    final Transport transport;
    final PortAddress address;
    final ProtectionDomain domain = new ProtectionDomain();
    final SplittableRandom random;

    private final AdapterPort port;
    private final SegmentMemory memory = new SegmentMemory(MemorySegment.NULL);

    /** How to destroy each open object, oldest first. Only the model's owner touches it. */
    private final SequencedMap<AutoCloseable, Model.Step> open = new LinkedHashMap<>();

    private boolean closed;

    Device(Model model, Adapter adapter, int portNumber, long seed) {
        this.model = model;
        transport = adapter.transport();
        port = adapter.endPort(portNumber);
        address = port.address();
        random = new SplittableRandom(seed ^ address.guid());
    }

    /** Whether the port's link is up and the port carries data. */
    public boolean isActive() {
        return model.call(_ -> port.link().state() == PortState.ACTIVE);
    }

    /** Registers new zeroed memory with every permission. The garbage collector frees it. */
    public Region allocate(long bytes) {
        return register(Arena.ofAuto().allocate(bytes, PAGE_BYTES), Permission.values());
    }

    /**
     * Registers native or heap memory. A live fabric copies on its own threads, and so refuses a confined arena's.
     * Closing the arena too early fails the requests that use it.
     */
    public Region register(MemorySegment segment, Permission... permissions) {
        int rights = Stream.of(permissions).mapToInt(each -> each.rights).reduce(0, (one, other) -> one | other);
        if (!segment.scope().isAlive()) {
            throw new IllegalArgumentException("the segment's arena is closed");
        }
        if (segment.isReadOnly() && (rights & Access.LOCAL_WRITE) != 0) {
            throw new IllegalArgumentException("a read-only segment cannot be registered for writing");
        }
        if (model instanceof LiveModel && !segment.isAccessibleBy(STRANGER)) {
            throw new IllegalArgumentException(
                    "a live fabric cannot reach a confined arena's memory: use Arena.ofShared() or Arena.ofAuto()");
        }
        return create(_ -> {
            long at = memory.vacancy(segment.byteSize());
            MemoryRegion registered = transport.keys().register(domain, memory, at, at, segment.byteSize(), rights);
            memory.map(at, segment);
            return keep(new Region(this, segment, registered), _ -> {
                transport.keys().deregister(registered);
                memory.unmap(at);
            });
        });
    }

    /** A completion queue with room for 4,096 completions. */
    public Cq createCq() {
        return createCq(4096);
    }

    /** A completion queue. One completion more than it holds is an overrun, which fails its QPs. */
    public Cq createCq(int capacity) {
        var cq = new Cq(this, QpOptions.checked("a CQ's capacity", capacity, 1, Limits.COMPLETIONS));
        return create(_ -> keep(cq, _ -> cq.destroy()));
    }

    /** A reliable QP with the default options, whose sends and receives complete on one queue. */
    public Qp createQp(Cq completions) {
        return createQp(completions, completions, QpOptions.reliable());
    }

    /** A QP that takes receives at once. It sends once it is connected, or at once if it is for datagrams. */
    public Qp createQp(Cq sendCompletions, Cq receiveCompletions, QpOptions options) {
        return create(_ -> {
            if (!open.containsKey(sendCompletions) || !open.containsKey(receiveCompletions)) {
                throw new IllegalArgumentException("the CQ is closed, or belongs to another device");
            }
            var qp = new Qp(this, sendCompletions, receiveCompletions, options);
            return keep(qp, _ -> qp.destroy());
        });
    }

    private <T> T create(Model.Task<T> task) {
        return model.call(cluster -> {
            if (closed) {
                throw new IllegalStateException("the device is closed");
            }
            return task.run(cluster);
        });
    }

    private <T extends AutoCloseable> T keep(T object, Model.Step destruction) {
        open.put(object, destruction);
        return object;
    }

    void release(AutoCloseable object) {
        model.release(cluster -> destroy(object, cluster));
    }

    private void destroy(AutoCloseable object, Cluster cluster) throws VerbsException {
        Model.Step destruction = open.get(object);
        if (destruction != null) {
            destruction.run(cluster);
            open.remove(object);
        }
    }

    /** Closes the QPs, CQs and regions that are still open. */
    @Override
    public void close() {
        model.release(cluster -> {
            closed = true;
            while (!open.isEmpty()) {
                destroy(open.lastEntry().getKey(), cluster);
            }
        });
    }
}
