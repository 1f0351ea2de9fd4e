package muslin.capture;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Places;
import muslin.cluster.TopologySpec;
import muslin.cluster.WriteStream;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.wire.Framing;
import muslin.wire.PacketCodec;
import org.junit.jupiter.api.Test;

/** The bytes of a capture. */
class CaptureTest {
    @Test
    void everyPacketHasRightCrcsUnlessItIsMarkedAsDamaged() throws Exception {
        var engine = new Engine();
        var cluster = new Cluster(engine, ClusterOptions.of(TopologySpec.parse("star:2")), 0);
        Port port = new Places(cluster).links("node2").getFirst();
        new Faults(cluster).add(new FaultPlan(FaultKind.CORRUPT, "node2").with("rate", "2%"));
        var capture =
                new Capture(engine, 0, List.of(port), new Capture.Options(Capture.Options.WHOLE_PACKETS, -1, true));
        new WriteStream(engine, cluster.hosts().get(0), cluster.hosts().get(1), 1 << 20, _ -> {}).start();
        engine.advance(100 * Engine.SECOND);
        capture.end();
        var file = new ByteArrayOutputStream();
        long packets = capture.writeTo(file);

        int damaged = 0;
        for (ByteBuffer in = ByteBuffer.wrap(file.toByteArray()).position(24); in.hasRemaining(); ) {
            byte[] wire = new byte[in.getInt(in.position() + 8) - 16];
            boolean marked = (in.get(in.position() + 25) & ErfRecords.DAMAGED) != 0;
            in.position(in.position() + 32).get(wire);
            if (marked) {
                damaged++;
                assertThrows(Framing.MalformedException.class, () -> PacketCodec.decode(wire, cluster.packets()));
            } else {
                PacketCodec.decode(wire, cluster.packets()).release();
            }
        }
        assertTrue(damaged > 0);
        assertEquals(port.counters().get(PortCounter.RCV_ERRORS), damaged);
        assertEquals(
                port.counters().get(PortCounter.RCV_PACKETS) + port.counters().get(PortCounter.XMIT_PACKETS), packets);
    }
}
