package muslin.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import muslin.api.Cq;
import muslin.api.Device;
import muslin.api.FaultSpec;
import muslin.api.Muslin;
import muslin.api.Qp;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@WithFabric(topology = "star:3")
class WithFabricTest {
    private Muslin prepared;

    @BeforeEach
    void prepare(Muslin fabric) {
        prepared = fabric;
    }

    @Test
    void aTestSharesItsFabricWithItsPreparation(Muslin fabric) {
        assertSame(prepared, fabric);
        assertEquals(3, fabric.hosts().size());
    }

    @Test
    @WithFabric(topology = "star:5", live = true)
    void aMethodsAnnotationWins(Muslin fabric) {
        assertEquals(5, fabric.hosts().size());
        assertTrue(fabric.address("node5").isLoopbackAddress());
    }

    @Nested
    class Inside {
        @Test
        void theOuterAnnotationHolds(Muslin fabric) {
            assertEquals(3, fabric.hosts().size());
        }
    }

    @WithFabric(seed = 42)
    static class Failing {
        static Muslin used;

        @Test
        void writeOverAPulledCable(Muslin fabric) {
            used = fabric;
            Device one = fabric.open("node1");
            Device other = fabric.open("node2");
            Cq cq = one.createCq();
            Qp qp = one.createQp(cq);
            qp.connect(other.createQp(other.createCq()).address());
            fabric.inject(FaultSpec.linkDown("node2"));
            qp.write(1, one.allocate(8).all(), other.allocate(8).all());
            assertTrue(cq.take().succeeded());
        }
    }

    @WithFabric
    static class TooEarly {
        @BeforeAll
        static void prepare(Muslin fabric) {
            fabric.hosts();
        }

        @Test
        void neverRuns(Muslin fabric) {
            fabric.hosts();
        }
    }

    @Test
    void aFailurePrintsTheSeedAndTheExplanationsAndClosesTheFabric() {
        assertFailure(Failing.class, Map.of(), "-Dmuslin.seed=42 ", "IBV_WC_RETRY_EXC_ERR", "link-down node2");
        assertThrows(IllegalStateException.class, Failing.used::hosts);
    }

    @Test
    void thePropertyChangesTheSeed() {
        assertFailure(Failing.class, Map.of("muslin.seed", "-7"), "-Dmuslin.seed=-7 ");
        assertNotEquals(randomSeed(), randomSeed());
        assertFailure(Failing.class, Map.of("muslin.seed", "seven"), "a whole number or 'random', not 'seven'");
    }

    private static long randomSeed() {
        assertFailure(Failing.class, Map.of("muslin.seed", "random"));
        return Failing.used.seed();
    }

    @Test
    void noFabricIsSharedBetweenTests() {
        assertFailure(TooEarly.class, Map.of(), "each test has its own fabric");
    }

    private static void assertFailure(Class<?> tests, Map<String, String> properties, String... phrases) {
        var trace = new StringWriter();
        Runs.of(selectClass(tests), properties)
                .getFailures()
                .getFirst()
                .getException()
                .printStackTrace(new PrintWriter(trace));
        for (String phrase : phrases) {
            assertTrue(trace.toString().contains(phrase), trace::toString);
        }
    }
}
