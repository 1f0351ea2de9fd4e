package muslin.cli.web;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import muslin.Fabric;
import muslin.cluster.watch.CounterCopies;
import muslin.cluster.watch.PortCopy;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.transport.TransportCounter;

/** {@code /metrics}. Families are made and written one at a time, since a large fabric has millions of series. */
final class Metrics {
    private record Row(Labels labels, PortCopy port) {}

    private record LaneRow(Labels labels, PortCopy port, int vl) {}

    /** A metric's name, without the suffix of its type, and what makes its series under that name. */
    private record Family(String name, String suffix, Function<MetricMetadata, MetricSnapshot> maker, String help) {}

    private final Fabric fabric;
    private final CounterCopies copies = new CounterCopies();
    private final List<Row> allRows = new ArrayList<>();
    private List<Row> cabled = List.of();
    private List<LaneRow> lanes = List.of();

    Metrics(Fabric fabric) {
        this.fabric = fabric;
    }

    synchronized void send(Call call) throws IOException {
        List<String> wanted = call.parameters().get("name[]");
        read();
        OutputStream out = call.begin(PrometheusTextFormatWriter.CONTENT_TYPE);
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        for (Family family : families()) {
            if (wanted == null || wanted.contains(family.name + family.suffix)) {
                writer.write(out, MetricSnapshots.of(family.maker.apply(new MetricMetadata(family.name, family.help))));
            }
        }
    }

    private void read() {
        fabric.survey(copies);
        if (allRows.isEmpty()) {
            for (PortCopy port : copies.ports()) {
                allRows.add(new Row(Labels.of("node", port.node(), "port", String.valueOf(port.number())), port));
            }
            // The library sorts each family, which is quick if it is sorted already.
            allRows.sort(Comparator.comparing(Row::labels));
        }
        cabled = allRows.stream().filter(row -> row.port.isCabled()).toList();
        lanes = new ArrayList<>();
        for (Row row : cabled) {
            for (int vl = 0; vl < Port.LANES; vl++) {
                if (row.port.hasUsed(vl)) {
                    lanes.add(new LaneRow(row.labels.add("vl", String.valueOf(vl)), row.port, vl));
                }
            }
        }
    }

    private List<Family> families() {
        var families = new ArrayList<Family>();
        families.add(counter(
                "muslin_model_time_seconds",
                "Model time, which lags the wall clock when the machine cannot keep up.",
                () -> Stream.of(count(Labels.EMPTY, Long.divideUnsigned(copies.modelPs(), Engine.NANOSECOND) / 1e9))));
        families.add(info(
                "muslin_node",
                "A node's identity.",
                () -> copies.nodes().stream()
                        .map(node -> Labels.of(
                                "node",
                                node.name(),
                                "kind",
                                node.kind(),
                                "guid",
                                node.guid(),
                                "description",
                                node.description()))));
        families.add(info(
                "muslin_port",
                "A port's LID, its peer and the rate that it reports.",
                () -> cabled.stream()
                        .map(row -> row.labels.merge(Labels.of(
                                "lid",
                                String.valueOf(row.port.lid()),
                                "peer",
                                row.port.peerName(),
                                "rate",
                                row.port.rate().toString())))));
        families.add(gauge(
                "muslin_port_state",
                "1 is Down, 2 Init, 3 Armed and 4 Active.",
                port -> port.state().code()));
        families.add(gauge(
                "muslin_port_rate_bytes_per_second",
                "What the link can carry at present.",
                port -> 1e15 / port.rate().femtosecondsPerByte()));
        for (PortCounter counter : PortCounter.values()) {
            families.add(counter(
                    "muslin_port_" + stem(counter),
                    meaning(counter) + ".",
                    () -> cabled.stream().map(row -> count(row.labels, (double) row.port.count(counter)))));
        }
        for (PortCounter counter : PortCounter.PER_LANE) {
            families.add(counter(
                    "muslin_lane_" + stem(counter),
                    meaning(counter) + ", for each lane that has been used.",
                    () -> lanes.stream().map(row -> count(row.labels, (double) row.port.laneCount(row.vl, counter)))));
        }
        for (TransportCounter counter : TransportCounter.values()) {
            families.add(counter(
                    "muslin_transport_" + counter.label(),
                    "hw_counters/" + counter.label() + " of an adapter's port.",
                    () -> cabled.stream()
                            .filter(row -> row.port.hasTransport())
                            .map(row -> count(row.labels, (double) row.port.transportCount(counter)))));
        }
        return families;
    }

    private static String stem(PortCounter counter) {
        return counter.label().replaceFirst("^port_", "").toLowerCase(Locale.ROOT);
    }

    private static String meaning(PortCounter counter) {
        return counter.attributeName()
                + switch (counter) {
                    case XMIT_DATA, RCV_DATA -> ", in units of four octets";
                    case XMIT_WAIT -> ", in the time that one physical lane takes for a byte";
                    default -> "";
                };
    }

    private static CounterDataPointSnapshot count(Labels labels, double value) {
        return new CounterDataPointSnapshot(value, labels, null, 0);
    }

    private static Family counter(String name, String help, Supplier<Stream<CounterDataPointSnapshot>> points) {
        return new Family(
                name,
                "_total",
                metadata -> new CounterSnapshot(metadata, points.get().toList()),
                help);
    }

    private static Family info(String name, String help, Supplier<Stream<Labels>> labels) {
        return new Family(
                name,
                "_info",
                metadata -> new InfoSnapshot(
                        metadata, labels.get().map(InfoDataPointSnapshot::new).toList()),
                help);
    }

    private Family gauge(String name, String help, ToDoubleFunction<PortCopy> figure) {
        return new Family(
                name,
                "",
                metadata -> new GaugeSnapshot(
                        metadata,
                        cabled.stream()
                                .map(row ->
                                        new GaugeDataPointSnapshot(figure.applyAsDouble(row.port), row.labels, null))
                                .toList()),
                help);
    }
}
