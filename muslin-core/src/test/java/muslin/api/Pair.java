package muslin.api;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;

/** Two hosts with a connected QP and a region each. */
final class Pair implements AutoCloseable {
    static final int BYTES = 100_000;

    /** One of them. */
    record Side(Device device, Cq cq, Qp qp, Region region) {
        static Side on(Muslin fabric, String host, QpOptions options) {
            Device device = fabric.open(host);
            Cq cq = device.createCq();
            return new Side(device, cq, device.createQp(cq, cq, options), device.allocate(BYTES));
        }

        byte[] bytes() {
            return region.memory().toArray(ValueLayout.JAVA_BYTE);
        }

        void scramble(long seed) {
            byte[] bytes = new byte[BYTES];
            new SplittableRandom(seed).nextBytes(bytes);
            region.memory().copyFrom(MemorySegment.ofArray(bytes));
        }
    }

    final Muslin fabric;
    final Side one;
    final Side other;

    Pair(boolean live) {
        this(live ? Muslin.builder().live() : Muslin.builder().virtual(), QpOptions.reliable());
    }

    Pair(Muslin fabric, QpOptions options) {
        this.fabric = fabric;
        one = Side.on(fabric, "node1", options);
        other = Side.on(fabric, "node2", options);
        connect();
        one.scramble(1);
    }

    void connect() {
        one.qp.connect(other.qp.address());
        other.qp.connect(one.qp.address());
    }

    Completion write() {
        one.qp.write(1, one.region.all(), other.region.all());
        return one.cq.take();
    }

    @Override
    public void close() {
        fabric.close();
    }
}
