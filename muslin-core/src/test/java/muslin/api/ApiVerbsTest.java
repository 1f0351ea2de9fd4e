package muslin.api;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "live: {0}")
@ValueSource(booleans = {false, true})
class ApiVerbsTest {
    @Parameter
    boolean live;

    private Pair pair;
    private Pair.Side one;
    private Pair.Side other;

    @BeforeEach
    void start() {
        pair = new Pair(live);
        one = pair.one;
        other = pair.other;
    }

    @AfterEach
    void stop() {
        pair.close();
    }

    @Test
    void writesAndReadsCrossTheSwitch() {
        assertEquals(Completion.Kind.WRITE, pair.write().orThrow().kind());
        assertArrayEquals(one.bytes(), other.bytes());
        other.scramble(2);
        one.qp().read(2, one.region().all(), other.region().all());
        assertEquals(Completion.Kind.READ, one.cq().take().orThrow().kind());
        assertArrayEquals(other.bytes(), one.bytes());
        assertTrue(4 * pair.fabric.counter("switch1", "port_xmit_data") > 2 * Pair.BYTES);
        assertEquals(
                pair.fabric.counter("node1", "port_xmit_data"),
                pair.fabric.counters("node1", 0).get("port_xmit_data"));
        assertEquals(List.of(), pair.fabric.why());
    }

    @Test
    void receivesTellWhatCame() {
        byte[] heap = new byte[16];
        other.qp()
                .receive(
                        5,
                        other.device()
                                .register(MemorySegment.ofArray(heap), Permission.LOCAL_WRITE)
                                .slice(4, 12));
        other.qp().receive(6, other.region().slice(0, 0));
        one.qp().send(1, one.region().slice(0, 10), 77);
        one.qp().write(2, one.region().slice(0, 20), other.region().all(), -1);
        assertEquals(
                new Completion(
                        5,
                        Completion.Kind.RECEIVE,
                        Completion.Status.SUCCESS,
                        10,
                        other.qp().number(),
                        one.qp().number(),
                        OptionalInt.of(77),
                        ""),
                other.cq().take());
        assertArrayEquals(Arrays.copyOf(one.bytes(), 10), Arrays.copyOfRange(heap, 4, 14));
        Completion second = other.cq().take();
        assertEquals(Completion.Kind.RECEIVE_BY_WRITE, second.kind());
        assertEquals(OptionalInt.of(-1), second.immediate());
    }

    @Test
    void atomicsReturnTheOldValue() {
        Slice word = other.region().slice(8, 8);
        one.qp().fetchAdd(1, one.region().slice(0, 8), word, 5);
        one.qp().compareSwap(2, one.region().slice(8, 8), word, 5, 9);
        assertEquals(Completion.Kind.FETCH_ADD, one.cq().take().orThrow().kind());
        assertEquals(Completion.Kind.COMPARE_SWAP, one.cq().take().orThrow().kind());
        assertEquals(0, one.region().memory().get(JAVA_LONG, 0));
        assertEquals(5, one.region().memory().get(JAVA_LONG, 8));
        assertEquals(9, other.region().memory().get(JAVA_LONG, 8));
    }

    @Test
    void aLongStreamKeepsItsOrder() {
        int window = 100;
        for (int id = 0; id < 20_000 + window; id++) {
            if (id >= window) {
                assertEquals(id - window, one.cq().take().orThrow().id());
            }
            if (id < 20_000) {
                one.qp()
                        .write(
                                id,
                                one.region().slice(5L * id, 5),
                                other.region().slice(5L * id, 5));
            }
        }
        assertArrayEquals(one.bytes(), other.bytes());
    }

    @Test
    void aFailureIsExplainedAndAResetMendsIt() {
        Region readable = other.device().register(other.region().memory(), Permission.REMOTE_READ);
        one.qp().write(1, one.region().all(), readable.all());
        assertRefused(
                MuslinException.class,
                "without IBV_ACCESS_REMOTE_WRITE",
                one.cq().take()::orThrow);
        assertTrue(one.qp().hasFailed());
        assertEquals(Completion.Status.WR_FLUSH_ERR, pair.write().status());
        assertFalse(pair.fabric.why("node2").isEmpty());
        assertEquals(List.of(), pair.fabric.why("node3"));
        assertRefused(IllegalStateException.class, "reset it", pair::connect);
        one.qp().reset();
        other.qp().reset();
        assertRefused(IllegalStateException.class, "not connected", pair::write);
        pair.connect();
        pair.write().orThrow();
        assertArrayEquals(one.bytes(), other.bytes());
    }

    @Test
    void memoryThatIsGoneFailsOnlyItsRequest() {
        Slice freed;
        try (Arena arena = Arena.ofShared()) {
            freed = one.device().register(arena.allocate(64)).all();
        }
        one.qp().write(1, freed, other.region().all());
        assertRefused(MuslinException.class, "may have been freed", one.cq().take()::orThrow);
    }

    @Test
    void aClosedRegionsKeyOpensNothing() {
        other.region().close();
        Region successor = other.device().allocate(Pair.BYTES);
        assertRefused(MuslinException.class, "was deregistered", pair.write()::orThrow);
        assertEquals(0, successor.memory().get(JAVA_LONG, 0));
    }

    @Test
    void flushEndsWhatIsOutstanding() {
        one.qp().receive(3, one.region().all());
        assertEquals(Optional.empty(), one.cq().poll(Duration.ofMillis(2)));
        one.qp().flush();
        Optional<Completion> flushed = Optional.empty();
        while (flushed.isEmpty()) {
            flushed = one.cq().poll();
        }
        assertEquals(Completion.Status.WR_FLUSH_ERR, flushed.get().status());
    }

    @Test
    void aFullQueueRefusesAndAFullCqOverruns() {
        Cq small = one.device().createCq(1);
        Qp qp = one.device().createQp(small, small, QpOptions.reliable().depth(2));
        qp.receive(1, one.region().all());
        qp.receive(2, one.region().all());
        assertRefused(
                MuslinException.class,
                "receive queue is full",
                () -> qp.receive(3, one.region().all()));
        qp.flush();
        pair.fabric.sleep(Duration.ofMillis(1));
        assertEquals(1, small.take().id());
        assertEquals(Optional.empty(), small.poll());
    }

    @Test
    void mistakesAreRefusedInWords() {
        assertRefused(IllegalArgumentException.class, "node1 to node4", () -> pair.fabric.open("node9"));
        assertRefused(IllegalArgumentException.class, "not on a host", () -> pair.fabric.open("switch1"));
        assertRefused(IllegalArgumentException.class, "rc_resends", () -> pair.fabric.counter("node1", "rc_resend"));
        assertRefused(
                IllegalArgumentException.class,
                "another device",
                () -> one.device().createQp(other.cq()));
        assertRefused(
                IllegalArgumentException.class,
                "read-only",
                () -> one.device().register(one.region().memory().asReadOnly(), Permission.REMOTE_WRITE));
        assertRefused(
                IllegalArgumentException.class,
                "only 8",
                () -> one.qp().write(1, one.region().all(), other.region().slice(0, 8)));
        assertRefused(IllegalArgumentException.class, "0 to 30 days", () -> pair.fabric.sleep(Duration.ofDays(365)));
        assertRefused(MuslinException.class, "still in use", one.cq()::close);
    }

    @Test
    void onlyALiveFabricRefusesConfinedMemory() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment confined = arena.allocateFrom("confined");
            if (live) {
                assertRefused(
                        IllegalArgumentException.class,
                        "Arena.ofShared()",
                        () -> one.device().register(confined));
            } else {
                one.qp()
                        .write(
                                1,
                                one.device().register(confined).all(),
                                other.region().all());
                one.cq().take().orThrow();
                assertEquals("confined", other.region().memory().getString(0));
            }
        }
    }

    @Test
    void closingCascadesAndMayBeRepeated() {
        one.device().close();
        one.qp().close();
        assertRefused(IllegalStateException.class, "QP is closed", pair::write);
        assertRefused(IllegalStateException.class, "CQ is closed", one.cq()::poll);
        assertRefused(IllegalStateException.class, "device is closed", one.device()::createCq);
        pair.close();
        other.device().close();
        assertRefused(IllegalStateException.class, "fabric is closed", other.cq()::take);
    }

    static void assertRefused(Class<? extends Exception> type, String phrase, Executable action) {
        String message = assertThrows(type, action).getMessage();
        assertTrue(message.contains(phrase), message);
    }
}
