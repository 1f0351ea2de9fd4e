package muslin.api;

import static muslin.api.ApiVerbsTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import muslin.transport.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MuslinTest {
    @ParameterizedTest
    @ValueSource(strings = {"infiniband", "omni-path", "roce"})
    void everyKindOfFabricCarriesEveryService(String kind) {
        for (QpOptions options : List.of(QpOptions.reliable().mtu(1024), QpOptions.unreliable())) {
            try (var pair =
                    new Pair(Muslin.builder().kind(kind).withCongestionControl().virtual(), options)) {
                pair.write().orThrow();
                pair.fabric.sleep(Duration.ofMillis(1));
                assertArrayEquals(pair.one.bytes(), pair.other.bytes());
            }
        }
        try (Muslin fabric = Muslin.builder().kind(kind).virtual()) {
            Pair.Side one = Pair.Side.on(fabric, "node1", QpOptions.datagram(7));
            Pair.Side other = Pair.Side.on(fabric, "node2", QpOptions.datagram(7));
            one.region().memory().setString(0, "datagram");
            other.qp().receive(1, other.region().all());
            one.qp().sendTo(2, one.region().slice(0, 9), other.qp().address());
            assertEquals(49, other.cq().take().orThrow().bytes());
            assertEquals("datagram", other.region().memory().getString(40));
        }
    }

    @Test
    void aSeedRepeatsALossyRun() {
        assertEquals(lossyRun(1), lossyRun(1));
        assertNotEquals(lossyRun(1), lossyRun(2));
    }

    private static List<Object> lossyRun(long seed) {
        try (var pair = new Pair(Muslin.builder().seed(seed).virtual(), QpOptions.reliable())) {
            InjectedFault loss = pair.fabric.inject(FaultSpec.drop("node2").rate(0.05));
            for (int i = 0; i < 10; i++) {
                pair.write().orThrow();
            }
            loss.close();
            assertArrayEquals(pair.one.bytes(), pair.other.bytes());
            assertTrue(loss.hits() > 0);
            return List.of(pair.fabric.elapsed(), pair.fabric.why(), pair.fabric.counters("node1"));
        }
    }

    @Test
    void virtualTimeFollowsTheLinkAndTheTimers() {
        try (var pair = new Pair(
                Muslin.builder().linkSpeed("100G").virtual(),
                QpOptions.reliable().timeout(20).retries(1))) {
            pair.write().orThrow();
            assertEquals(8_500, (double) pair.fabric.elapsed().toNanos(), 500);
            pair.fabric.inject(FaultSpec.silence("node2"));
            assertEquals(Completion.Status.RETRY_EXC_ERR, pair.write().status());
            assertEquals(2 * 4_295, (double) pair.fabric.elapsed().toMillis(), 10);
        }
    }

    @Test
    void aWaitThatRunsOutSaysWhy() {
        try (var pair = new Pair(false)) {
            pair.one.qp().send(1, pair.one.region().slice(0, 8));
            assertRefused(MuslinException.class, "receive", pair.one.cq()::take);
            assertEquals(Duration.ofSeconds(10), pair.fabric.elapsed());
            assertRefused(
                    IllegalStateException.class, "need a live fabric", () -> pair.fabric.command("node1", "true"));
        }
    }

    @Test
    void faultsReadAsTheCommandLineHasThem() {
        assertEquals(
                "delay node1 --by 1500us --rate 0.5 --direction out --at 2s",
                FaultSpec.delay("node1", Duration.ofNanos(1_500_000))
                        .rate(0.5)
                        .outbound()
                        .after(Duration.ofSeconds(2))
                        .toString());
        assertRefused(
                IllegalArgumentException.class,
                "no option 'rate'",
                () -> FaultSpec.linkDown("node1").rate(0.5));
    }

    @Test
    void aTopologyComesFromAFileToo(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("net"), "Hca 1 \"left\"\n[1] \"right\"[1]\n\nHca 1 \"right\"\n[1] \"left\"[1]\n");
        try (Muslin fabric =
                Muslin.builder().topology(file).withoutSubnetManager().virtual()) {
            assertEquals(List.of("node1", "node2"), fabric.hosts());
            assertFalse(fabric.open("right").isActive());
        }
    }

    @Test
    void everyStatusThatARequestCanEndWithIsPublic() {
        assertEquals(
                Stream.of(Status.values())
                        .filter(status -> status != Status.MW_BIND_ERR)
                        .map(Enum::name)
                        .toList(),
                Stream.of(Completion.Status.values()).map(Enum::name).toList());
    }

    @Test
    void threadsPlayPingPongOnALiveFabric() throws Exception {
        try (var pair = new Pair(true)) {
            CompletableFuture<Void> echo = CompletableFuture.runAsync(() -> play(pair.other, false));
            play(pair.one, true);
            echo.get();
        }
    }

    private static void play(Pair.Side side, boolean serves) {
        Slice nothing = side.region().slice(0, 0);
        for (int ball = 0; ball < 200; ball++) {
            side.qp().receive(ball, nothing);
        }
        for (int ball = 0; ball < 400; ball++) {
            if (serves == (ball % 2 == 0)) {
                side.qp().send(ball, nothing, ball);
            } else {
                Completion completion;
                do {
                    completion = side.cq().take().orThrow();
                } while (completion.kind() != Completion.Kind.RECEIVE);
                assertEquals(OptionalInt.of(ball), completion.immediate());
            }
        }
    }
}
