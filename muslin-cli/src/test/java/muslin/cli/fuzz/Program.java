package muslin.cli.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import muslin.abi.Errno;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.adapter.AdapterPort;
import muslin.cluster.Census;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Explanation;
import muslin.cluster.FabricKind;
import muslin.cluster.Host;
import muslin.cluster.PortSnapshot;
import muslin.cluster.TopologySpec;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.kernel.Caller;
import muslin.kernel.HostKernel;
import muslin.kernel.Inventory;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;
import muslin.kernel.OpenFile;
import muslin.kernel.Wreck;
import muslin.live.Areas;
import muslin.transport.HostMemory;
import muslin.transport.QueuePair;
import muslin.transport.SegmentMemory;
import muslin.wire.PortAddress;
import muslin.wire.Route;

/** A process that has the device files of two hosts open, on a fabric in virtual time. */
final class Program implements Machine, Caller {
    static final int COMMAND_AT = 0x1000;
    static final int REPLY_AT = 0x4000;
    static final int DATA_AT = 0x8000;
    static final int DATA_BYTES = 0x8000;
    static final int NETWORK = 10 << 24;

    /** The part of each area that the program writes to. */
    static final int MAPPED_BYTES = 1 << 20;

    /** Of the whole run. Endless retries are the program's right. */
    private static final int MOST_SLICES = 200;

    private static final int SLICE_EVENTS = 100;

    final Cluster cluster;
    final SegmentMemory memory = new SegmentMemory(MemorySegment.ofArray(new byte[DATA_AT + DATA_BYTES]));

    /** By descriptor. Null once closed. */
    final List<OpenFile> files = new ArrayList<>();

    /** The MADs that have been put on its descriptors, with their headers. */
    final ArrayDeque<byte[]> passed = new ArrayDeque<>();

    private final List<HostKernel> kernels = new ArrayList<>();
    private int slices;

    Program(FabricKind kind) {
        cluster = new Cluster(
                new Engine(), ClusterOptions.of(TopologySpec.parse("star:2")).withKind(kind), Engine.MICROSECOND);
        cluster.giveAddresses(NETWORK);
        if (kind == FabricKind.ROCE) {
            // As on the real network, where any packet may come.
            cluster.hosts().getFirst().adapter().transport().expectRealPeers(24);
        }
        cluster.hosts().forEach(host -> kernels.add(new HostKernel(cluster.engine(), this, host)));
    }

    /** Hosts count from 0 here. */
    AdapterPort port(int host) {
        return cluster.hosts().get(host).ports().getFirst();
    }

    Route routeFrom(int host) {
        PortAddress own = port(host).address();
        return own.addressing().routeBetween(own, port(1 - host).address(), 0);
    }

    int open(int host, String device) throws KernelException {
        files.add(kernels.get(host).open(device));
        return files.size() - 1;
    }

    void close(int fd) {
        cluster.dma().flush();
        if (file(fd).backing() instanceof Area area) {
            Wreck.flush(area.memory().asSlice(0, MAPPED_BYTES));
        }
        files.set(fd, null).close();
    }

    StructValue reply(Struct struct, int offset) throws KernelException {
        return struct.from(copyIn(REPLY_AT + offset, struct.bytes()), 0);
    }

    void pass(long durationPs) {
        long limitPs = cluster.engine().nowPs() + durationPs;
        while (slices < MOST_SLICES && !cluster.engine().runUntil(limitPs, SLICE_EVENTS)) {
            slices++;
        }
    }

    /** Looks at everything as the commands do, ends the process, and checks that it has left nothing behind. */
    void exit() {
        kernels.forEach(Inventory::of);
        cluster.nodes().forEach(node -> node.ports().forEach(PortSnapshot::of));
        for (int fd = 0; fd < files.size(); fd++) {
            if (file(fd) != null) {
                close(fd);
            }
        }
        Explanation.of(cluster, null, true);
        Engine engine = cluster.engine();
        assertTrue(engine.runUntil(engine.nowPs() + 86_400 * Engine.SECOND, 1_000_000), "the fabric never rests");
        Census left = Census.of(cluster);
        assertEquals(List.of(0, 0), List.of(left.queuePairs(), left.regions()), "QPs and regions");
        // A manager may leave a lane without service.
        boolean starved = cluster.nodes().stream()
                .flatMap(node -> node.ports().stream())
                .anyMatch(port -> IntStream.range(0, Port.LANES).anyMatch(port::isStarved));
        assertTrue(starved || left.packetsInFlight() == 0, "a packet has leaked");
    }

    @Override
    public Area newArea(long bytes) throws KernelException {
        return Areas.create(bytes);
    }

    @Override
    public Signal newSignal() {
        return newChute();
    }

    @Override
    public Chute newChute() {
        return new Chute() {
            @Override
            public void pass(byte[] record) {
                passed.add(record);
            }

            @Override
            public void raise() {}

            @Override
            public int handOver() {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public int ipv4(Host host) {
        return NETWORK + host.number();
    }

    @Override
    public HostKernel kernelAt(int ipv4) {
        int index = ipv4 - NETWORK - 1;
        return index >= 0 && index < kernels.size() ? kernels.get(index) : null;
    }

    @Override
    public int pid() {
        return 1;
    }

    @Override
    public HostMemory memory() {
        return memory;
    }

    @Override
    public byte[] copyIn(long address, int length) throws KernelException {
        byte[] bytes = new byte[length];
        if (!memory.read(address, bytes, 0, length)) {
            throw new KernelException(Errno.EFAULT, "the argument cannot be read");
        }
        return bytes;
    }

    @Override
    public void copyOut(long address, byte[] bytes, int length) throws KernelException {
        Objects.checkFromIndexSize(0, length, bytes.length);
        if (!memory.write(address, bytes, 0, length)) {
            throw new KernelException(Errno.EFAULT, "the reply cannot be written");
        }
    }

    @Override
    public Runnable expectCopies(long address, long length, boolean onDemand) {
        return () -> {};
    }

    @Override
    public OpenFile file(int fd) {
        return fd >= 0 && fd < files.size() ? files.get(fd) : null;
    }

    @Override
    public void give(OpenFile file, long storeAt) {
        files.add(file);
    }

    @Override
    public boolean lower(OpenFile file) {
        return true;
    }

    @Override
    public Runnable openGate(int key, QueuePair qp) {
        return null;
    }
}
