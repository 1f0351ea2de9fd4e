package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import muslin.api.Completion;
import muslin.api.Cq;
import muslin.api.Device;
import muslin.api.FaultSpec;
import muslin.api.Muslin;
import muslin.api.Qp;
import muslin.api.Region;
import muslin.junit.WithFabric;
import org.junit.jupiter.api.Test;

/** Half a minute without a link, in a fraction of a second. */
@WithFabric(topology = "fat-tree:radix=4,levels=2")
class ReconnectTest {
    @Test
    void aWriteSucceedsOnceTheLinkIsBack(Muslin fabric) {
        Device client = fabric.open("node1");
        Device server = fabric.open("node8");
        Cq completions = client.createCq();
        Qp qp = client.createQp(completions);
        Qp peer = server.createQp(server.createCq());
        Region source = client.allocate(4096);
        Region target = server.allocate(4096);
        source.memory().setString(0, "worth the wait");
        connect(qp, peer);

        fabric.inject(FaultSpec.linkDown("node8").lasting(Duration.ofSeconds(30)));
        qp.write(1, source.all(), target.all());
        Completion lost = completions.take();
        assertEquals(Completion.Status.RETRY_EXC_ERR, lost.status());
        assertTrue(lost.cause().contains("the link is down"), lost.cause());

        Duration pause = Duration.ofMillis(100);
        do {
            assertTrue(fabric.elapsed().toMinutes() < 2, "the link has not come back");
            fabric.sleep(pause);
            pause = pause.multipliedBy(2);
            connect(qp, peer);
            qp.write(2, source.all(), target.all());
        } while (!completions.take().succeeded());

        assertEquals("worth the wait", target.memory().getString(0));
        assertEquals(1, fabric.counter("node8", "link_downed"));
        assertTrue(fabric.elapsed().toSeconds() >= 30);
    }

    private static void connect(Qp one, Qp other) {
        one.reset();
        other.reset();
        one.connect(other.address());
        other.connect(one.address());
    }
}
