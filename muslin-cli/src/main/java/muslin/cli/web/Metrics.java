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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import muslin.Fabric;
import muslin.cluster.watch.CounterCopies;
import muslin.cluster.watch.PortCopy;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.transport.TransportCounter;

/** {@code /metrics}. A large fabric has millions of series, so they are made and written a few at a time. */
final class Metrics {
    /** Few enough to die young: what the collector has to keep costs the model a long pause later. */
    private static final int BATCH_SERIES = 1000;

    /** HELP and TYPE. */
    private static final int HEADER_LINES = 2;

    private record Row(Labels labels, PortCopy port) {}

    /** A metric under its full name, and its series in batches. */
    private record Family(String name, Supplier<Stream<MetricSnapshot>> batches) {}

    private final Fabric fabric;
    private final CounterCopies copies = new CounterCopies();
    private final List<Row> allRows = new ArrayList<>();

    Metrics(Fabric fabric) {
        this.fabric = fabric;
    }

    synchronized void send(Call call) throws IOException {
        List<String> wanted = call.parameters().get("name[]");
        read();
        OutputStream out = call.begin(PrometheusTextFormatWriter.CONTENT_TYPE);
        for (Family family : families()) {
            if (wanted == null || wanted.contains(family.name)) {
                write(family, out);
            }
        }
    }

    /** The library heads each batch as a family, and only the first may keep that. */
    private static void write(Family family, OutputStream out) throws IOException {
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        var text = new ByteArrayOutputStream();
        int skippedLines = 0;
        for (Iterator<MetricSnapshot> batches = family.batches.get().iterator(); batches.hasNext(); ) {
            text.reset();
            writer.write(text, MetricSnapshots.of(batches.next()));
            byte[] bytes = text.toByteArray();
            int at = 0;
            for (int left = skippedLines; left > 0; at++) {
                left -= bytes[at] == '\n' ? 1 : 0;
            }
            out.write(bytes, at, bytes.length - at);
            skippedLines = HEADER_LINES;
        }
    }

    private void read() {
        fabric.survey(copies);
        if (allRows.isEmpty()) {
            for (PortCopy port : copies.ports()) {
                allRows.add(new Row(Labels.of("node", port.node(), "port", String.valueOf(port.number())), port));
            }
        }
    }

    private Stream<Row> cabled() {
        return allRows.stream().filter(row -> row.port.isCabled());
    }

    private Stream<CounterDataPointSnapshot> laneCounts(PortCounter counter) {
        return cabled().mapMulti((row, counts) -> {
            for (int vl = 0; vl < Port.LANES; vl++) {
                if (row.port.hasUsed(vl)) {
                    counts.accept(
                            count(row.labels.add("vl", String.valueOf(vl)), (double) row.port.laneCount(vl, counter)));
                }
            }
        });
    }

    private List<Family> families() {
        var families = new ArrayList<Family>();
        families.add(counter(
                "muslin_model_time_seconds",
                "Model time, which lags the wall clock when the machine cannot keep up.",
                () -> Stream.of(count(Labels.EMPTY, copies.modelNs() / 1e9))));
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
                () -> cabled().map(row -> row.labels.merge(Labels.of(
                        // To Prometheus an empty label is an absent one.
                        "lid",
                        row.port.lid() == 0 ? "" : String.valueOf(row.port.lid()),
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
                    () -> cabled().map(row -> count(row.labels, (double) row.port.count(counter)))));
        }
        for (PortCounter counter : PortCounter.PER_LANE) {
            families.add(counter(
                    "muslin_lane_" + stem(counter),
                    meaning(counter) + ", for each lane that has been used.",
                    () -> laneCounts(counter)));
        }
        for (TransportCounter counter : TransportCounter.values()) {
            families.add(counter(
                    "muslin_transport_" + counter.label(),
                    "hw_counters/" + counter.label() + " of an adapter's port.",
                    () -> cabled().filter(row -> row.port.hasTransport())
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
                    case XMIT_DATA, RCV_DATA -> ", in units of four octets, or eight on Omni-Path";
                    case XMIT_WAIT ->
                        ", in the time that one physical lane takes for a byte, or flit times on Omni-Path";
                    default -> "";
                };
    }

    private static CounterDataPointSnapshot count(Labels labels, double value) {
        return new CounterDataPointSnapshot(value, labels, null, 0);
    }

    private static Family counter(String name, String help, Supplier<Stream<CounterDataPointSnapshot>> points) {
        return family(name, "_total", help, points, CounterSnapshot::new);
    }

    private static Family info(String name, String help, Supplier<Stream<Labels>> labels) {
        return family(name, "_info", help, () -> labels.get().map(InfoDataPointSnapshot::new), InfoSnapshot::new);
    }

    private Family gauge(String name, String help, ToDoubleFunction<PortCopy> figure) {
        return family(
                name,
                "",
                help,
                () -> cabled().map(row -> new GaugeDataPointSnapshot(figure.applyAsDouble(row.port), row.labels, null)),
                GaugeSnapshot::new);
    }

    private static <P> Family family(
            String name,
            String suffix,
            String help,
            Supplier<Stream<P>> points,
            BiFunction<MetricMetadata, List<P>, MetricSnapshot> maker) {
        var metadata = new MetricMetadata(name, help);
        return new Family(
                name + suffix,
                () -> points.get()
                        .gather(Gatherers.windowFixed(BATCH_SERIES))
                        .map(batch -> maker.apply(metadata, batch)));
    }
}
