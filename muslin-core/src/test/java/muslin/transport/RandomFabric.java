package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import muslin.adapter.ReceiveSettings;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.CongestionSettings;
import muslin.cluster.FabricKind;
import muslin.cluster.TopologySpec;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;
import muslin.engine.Engine;
import muslin.fabric.Arbiter;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.text.Times;

/** A whole fabric, its settings and its faults, drawn from a seed. */
final class RandomFabric {
    private static final List<String> TOPOLOGIES = List.of(
            "star:2",
            "star:6",
            "star:3,ports=2,lmc=1",
            "fat-tree:radix=4,levels=2",
            "fat-tree:radix=4,levels=3",
            "fat-tree:radix=6,levels=2,oversubscription=2",
            "rail:hosts=4,rails=2,radix=4",
            "dragonfly:switches=2,global=1",
            "torus:3x3");
    private static final List<String> RATES = List.of("4xSDR", "4xQDR", "4xEDR", "4xHDR", "4xNDR");

    final Engine engine;
    final Cluster cluster;
    final Faults faults;

    /** Whether it is set up to lose packets. */
    boolean lossy;

    private final SplittableRandom random;
    private final StringJoiner story = new StringJoiner("; ");

    /** Half of the clocks overflow within the span. */
    RandomFabric(SplittableRandom random, long spanPs) {
        this.random = random;
        engine = new Engine(random.nextBoolean() ? 0 : Long.MAX_VALUE - random.nextLong(spanPs));
        FabricKind kind = told(pick(List.of(FabricKind.values())));
        ClusterOptions options = ClusterOptions.of(TopologySpec.parse(told(pick(TOPOLOGIES))))
                .withKind(kind)
                .withSeed(random.nextLong());
        cluster = new Cluster(
                engine,
                kind == FabricKind.OMNI_PATH ? options : options.withLinkRate(LinkRate.parse(told(pick(RATES)))),
                random.nextInt(3) * random.nextLong(10 * Engine.MICROSECOND));
        faults = new Faults(cluster);
        if (random.nextBoolean()) {
            shuffleLanes();
        }
        if (random.nextBoolean()) {
            story.add("congestion control");
            CongestionSettings.DEFAULT.applyTo(cluster);
        }
        if (random.nextInt(4) == 0) {
            var settings = told(new ReceiveSettings(
                    64,
                    32,
                    random.nextBoolean(),
                    random.nextInt(1, 4),
                    32,
                    false,
                    random.nextLong(Engine.MICROSECOND),
                    false));
            cluster.hosts()
                    .forEach(host ->
                            host.ports().forEach(port -> port.receivePath().configure(settings)));
        }
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private <T> T told(T choice) {
        story.add(choice.toString());
        return choice;
    }

    List<Port> cabledPorts() {
        return cluster.nodes().stream()
                .flatMap(node -> node.ports().stream())
                .filter(port -> port.peer() != null)
                .toList();
    }

    private void shuffleLanes() {
        List<Integer> lanes =
                told(random.ints(Port.LANES, 0, Port.DATA_LANES).boxed().toList());
        for (Port port : cabledPorts()) {
            port.laneMap()
                    .setAll(port.node() instanceof Switch ? port.node().ports().size() : 0, lanes);
            List<Arbiter.Entry> table = IntStream.range(0, Port.DATA_LANES)
                    .mapToObj(vl -> new Arbiter.Entry(vl, random.nextInt(1, 256)))
                    .toList();
            int high = random.nextInt(Port.DATA_LANES);
            port.arbiter().setTable(true, table.subList(0, high));
            port.arbiter().setTable(false, table.subList(high, Port.DATA_LANES));
            port.arbiter().setHighLimit(pick(List.of(0, 1, 16, Arbiter.NO_HIGH_LIMIT)));
        }
    }

    /** Switches then discard what they cannot pass on in time. */
    void limitHeadLife() {
        lossy = true;
        long lifePs = random.nextLong(1, 50) * Engine.MICROSECOND;
        story.add("heads live " + Times.format(lifePs));
        cluster.switches().forEach(relay -> relay.ports().forEach(port -> port.setHeadLifePs(lifePs)));
    }

    /** A fault that begins within the span, on a link that is in use. Only a harsh one may break a connection. */
    void addFault(List<Port> hostPorts, long spanPs, boolean harsh) {
        Port hostPort = pick(hostPorts);
        List<FaultKind> kinds = List.of(FaultKind.values());
        FaultKind kind = pick(harsh ? kinds : kinds.subList(0, FaultKind.QP_ERROR.ordinal()));
        String place = switch (kind) {
            case SLOW_HOST, QP_ERROR -> hostPort.node().name();
            case SILENCE -> pick(cabledPorts()).node().name();
            default ->
                pick(List.of(
                                hostPort,
                                pick(hostPort.peer().node().ports().stream()
                                        .filter(port -> port.peer() != null)
                                        .toList()),
                                pick(cabledPorts())))
                        .name();
        };
        var plan = new FaultPlan(kind, place).with("at", Times.exact(random.nextLong(spanPs)));
        switch (kind) {
            case DROP, CORRUPT, DUPLICATE, REORDER, DELAY -> {
                plan.with("direction", pick(List.of("in", "out", "both")));
                plan.with("rate", random.nextInt(1, harsh ? 60 : 5) + "%");
                if (kind == FaultKind.DELAY || (kind == FaultKind.REORDER && random.nextBoolean())) {
                    plan.with("by", random.nextInt(1, 50_000) + "ns");
                }
            }
            case DEGRADE -> plan.with("width", pick(List.of("1x", "2x")));
            case SLOW_HOST -> plan.with("by", random.nextInt(1, 5000) + "ns");
            default -> {}
        }
        boolean cuts = kind == FaultKind.LINK_DOWN || kind == FaultKind.SILENCE;
        if (kind != FaultKind.QP_ERROR && (cuts || random.nextBoolean())) {
            plan.with("for", Times.exact(1 + random.nextLong(pick(List.of(spanPs, 3 * Engine.MILLISECOND)))));
        }
        lossy |= kind != FaultKind.DELAY && kind != FaultKind.SLOW_HOST;
        faults.add(told(plan));
    }

    /** Gives everything time to happen. */
    void settle() {
        assertTrue(engine.runUntil(engine.nowPs() + 60 * Engine.SECOND, 50_000_000), "the fabric never comes to rest");
    }

    @Override
    public String toString() {
        return story.toString();
    }
}
