package muslin.cluster;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.sm.SubnetManager;
import muslin.transport.VerbsException;
import muslin.wire.PortAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "fat-tree:radix=8,levels=2",
                "fat-tree:radix=6,levels=3,lmc=2",
                "fat-tree:radix=4,levels=4",
                "fat-tree:radix=2,levels=4",
                "fat-tree:radix=8,levels=3,oversubscription=3,hosts=70",
                "rail:hosts=20,rails=4,radix=8",
                "dragonfly",
                "dragonfly:switches=3,global=3,groups=4",
                "torus:7",
                "torus:4x3x2,ports=2"
            })
    void routesArriveWithoutDeadlockWhileLinksFailAndReturn(String spec) {
        for (int seed = 0; seed < 3; seed++) {
            disturb(new Bench(spec), new SplittableRandom(seed));
        }
    }

    /** With loops, parallel cables, islands, switches without hosts and hosts without switches. */
    @Test
    void soDoTheyOnRandomGraphs() {
        for (int seed = 0; seed < 150; seed++) {
            var random = new SplittableRandom(seed);
            int switches = random.nextInt(2, 25);
            int radix = random.nextInt(3, 9);
            var wiring = new Wiring(1, 1, random.nextInt(2));
            wiring.populate(random.nextInt(1, switches + 1), switches, radix);
            var free =
                    new ArrayList<>(IntStream.range(0, switches * radix).boxed().toList());
            Collections.shuffle(free, random);
            for (int host = 0; host < wiring.hostPorts(); host++) {
                int port = free.removeLast();
                wiring.attach(host, port / radix, port % radix);
            }
            while (free.size() > 1) {
                int one = free.removeLast();
                int other = free.removeLast();
                wiring.join(one / radix, one % radix, other / radix, other % radix);
            }
            assertDoesNotThrow(() -> disturb(new Bench(ClusterOptions.of(wiring.finish())), random), "seed " + seed);
        }
    }

    private static void disturb(Bench bench, SplittableRandom random) {
        Map<Port, Integer> atFirst = new RouteCheck(bench.cluster).loads;
        List<Link> links =
                bench.ports().map(Port::link).filter(Objects::nonNull).toList();
        var pulled = new ArrayList<Link>();
        for (int i = 0; i < 6; i++) {
            pulled.add(links.get(random.nextInt(links.size())));
            pulled.getLast().interrupt();
            afterSweep(bench);
        }
        pulled.forEach(Link::restore);
        assertEquals(atFirst, afterSweep(bench).loads);
    }

    private static RouteCheck afterSweep(Bench bench) {
        bench.engine.advance(2 * SubnetManager.SWEEP_DELAY_PS);
        return new RouteCheck(bench.cluster);
    }

    @Test
    void checkerFindsTheCycleOfARingRoutedOneWay() {
        Cluster ring = new Bench("torus:4").cluster;
        for (int at = 0; at < 4; at++) {
            for (int lid = 1; lid <= 4; lid++) {
                ring.switches().get(at).setRoute(lid, lid == at + 1 ? 1 : 2);
            }
        }
        assertTrue(String.valueOf(assertThrows(AssertionError.class, () -> new RouteCheck(ring))
                        .getMessage())
                .contains("switch1:2"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "fat-tree:radix=12,levels=2|3|1",
                "fat-tree:radix=8,levels=3,lmc=1|5|2",
                "fat-tree:radix=4,levels=4|7|3",
                "fat-tree:radix=12,levels=2,oversubscription=2|3|1",
                "fat-tree:radix=8,levels=3,hosts=32|5|2",
                "rail:hosts=16,rails=4,radix=16|3|1"
            })
    void fatTreeHasShortestPathsAndOneLoadInEachTier(String spec, int longest, int tiers) {
        var bench = new Bench(spec);
        var routes = new RouteCheck(bench.cluster);
        assertEquals(longest, routes.longest);
        long trunks = bench.ports()
                .filter(port -> port.node() instanceof Switch
                        && port.peer() != null
                        && port.peer().node() instanceof Switch)
                .count();
        assertEquals(trunks, routes.loads.size());
        assertEquals(
                tiers,
                Set.copyOf(routes.loads.values()).size(),
                () -> Set.copyOf(routes.loads.values()).toString());
    }

    /** Each leaf has 6 hosts, which send to 66 others over 6 links, or over the 5 that are left. */
    @Test
    void treeWithALinkMissingFromEveryLeafStaysBalanced() {
        var bench = new Bench("fat-tree:radix=12,levels=2");
        for (int leaf = 0; leaf < 12; leaf++) {
            requireNonNull(bench.port("switch" + (leaf + 1) + ":" + (7 + leaf % 6))
                            .link())
                    .interrupt();
        }
        RouteCheck routes = afterSweep(bench);
        assertEquals(3, routes.longest);
        assertTrue(routes.heaviestLoad() <= 1.5 * 6 * 66 / 5, "load " + routes.heaviestLoad());
    }

    /** Twelve leaves of 4 hosts, each with a cable to 4 of a director's 12 line boards, which share 4 spines. */
    @Test
    void directorSwitchHasNoHotSpot() {
        var wiring = new Wiring(1, 1, 0);
        wiring.populate(48, 28, 12);
        wiring.attachInOrder(4);
        for (int i = 0; i < 12; i++) {
            for (int up = 0; up < 4; up++) {
                wiring.join(i, 4 + up, 12 + i / 4 * 4 + up, i % 4);
                wiring.join(12 + i, 4 + up, 24 + up, i);
            }
        }
        RouteCheck routes = new RouteCheck(new Bench(ClusterOptions.of(wiring.finish())).cluster);
        assertTrue(routes.heaviestLoad() <= 1.25 * 44, "load " + routes.heaviestLoad());
    }

    /** Routed dimension by dimension without its wrap-around links, which is the usual cure, it would carry 128. */
    @Test
    void torusHasNoHotSpot() {
        RouteCheck routes = new RouteCheck(new Bench("torus:8x8").cluster);
        assertEquals(
                4 * 64, routes.loads.values().stream().filter(load -> load > 0).count());
        assertTrue(routes.heaviestLoad() <= 1.5 * 128, "load " + routes.heaviestLoad());
    }

    @Test
    void lidsOfOnePortCrossDifferentCores() {
        var bench = new Bench("fat-tree:radix=4,levels=3,lmc=2");
        int base = bench.host(16).ports().getFirst().address().lid();
        var cores = new HashSet<Node>();
        for (int lid = base; lid < base + 4; lid++) {
            Switch at = bench.cluster.switches().getFirst();
            for (int hop = 0; hop < 2; hop++) {
                at = (Switch) requireNonNull(at.port(at.route(lid)).peer()).node();
            }
            cores.add(at);
        }
        assertEquals(4, cores.size());
    }

    @Test
    void ringCarriesTrafficThatWouldDeadlockShortestPaths() throws VerbsException {
        var bench = new Bench("torus:7");
        for (int host = 0; host < 7; host++) {
            bench.stream(host + 1, (host + 3) % 7 + 1, 1 << 20);
        }
        bench.finish();
        assertEquals(7, bench.finishPs.size());
    }

    @Test
    void managerFollowsAHostToAnotherSwitchAndLid() throws VerbsException {
        var bench = new Bench("fat-tree:radix=4,levels=2,hosts=7");
        requireNonNull(bench.port("node1").link()).disconnect();
        Link.connect(bench.port("node1"), bench.port("switch4:2"), LinkRate.DEFAULT);
        afterSweep(bench);
        bench.write(2, 1, 4096, 0);

        PortAddress address = bench.host(1).ports().getFirst().address();
        for (int lid : List.of(500, 2)) {
            address.assign(address.prefix(), lid, 0, address.smLid());
            requireNonNull(bench.cluster.manager()).sweepSoon();
            afterSweep(bench);
            assertEquals(lid, address.lid());
            bench.write(2, 1, 4096, 0);
        }
        assertEquals(Switch.NO_ROUTE, bench.cluster.switches().getFirst().route(500));
    }
}
