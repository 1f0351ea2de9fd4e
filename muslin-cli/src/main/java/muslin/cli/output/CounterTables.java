package muslin.cli.output;

import java.io.PrintWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import muslin.cluster.PortSnapshot;
import muslin.fabric.PortCounter;

/** Counters as text. */
public final class CounterTables {
    private static final String ROW = "%-14s %-14s %12s %15s %12s %15s %7s%n";

    private CounterTables() {}

    public static List<PortSnapshot> used(List<PortSnapshot> ports) {
        return ports.stream()
                .filter(port -> Stream.concat(port.counters().values().stream(), port.transport().values().stream())
                        .anyMatch(count -> count != 0))
                .toList();
    }

    public static void printOverview(List<PortSnapshot> ports, PrintWriter out) {
        if (ports.isEmpty()) {
            out.println("No port has seen any traffic.");
            return;
        }
        out.printf(ROW, "PORT", "PEER", "XMIT PACKETS", "XMIT DATA", "RCV PACKETS", "RCV DATA", "ERRORS");
        for (PortSnapshot port : ports) {
            Map<String, Long> counts = port.counters();
            out.printf(
                    ROW,
                    port.node() + ":" + port.port(),
                    Objects.requireNonNullElse(port.peer(), "-"),
                    counts.get(PortCounter.XMIT_PACKETS.label()),
                    counts.get(PortCounter.XMIT_DATA.label()),
                    counts.get(PortCounter.RCV_PACKETS.label()),
                    counts.get(PortCounter.RCV_DATA.label()),
                    EnumSet.range(PortCounter.SYMBOL_ERRORS, PortCounter.VL15_DROPPED).stream()
                            .mapToLong(error -> counts.getOrDefault(error.label(), 0L))
                            .sum());
        }
        for (PortSnapshot port : ports) {
            var moved =
                    new StringJoiner(", ", port.node() + ":" + port.port() + " transport: ", "\n").setEmptyValue("");
            port.transport().forEach((label, count) -> {
                if (count != 0) {
                    moved.add(label + " " + count);
                }
            });
            out.print(moved);
        }
    }

    public static void printDetail(PortSnapshot port, PrintWriter out) {
        out.printf(
                "%s:%d, %s, %s%s%n",
                port.node(),
                port.port(),
                port.address(),
                port.state(),
                port.peer() == null ? "" : ", " + port.rate() + " to " + port.peer());
        printSection("Port", port.counters(), out);
        port.lanes().forEach((vl, counts) -> printSection("VL" + vl, counts, out));
        if (!port.transport().isEmpty()) {
            printSection("Transport", port.transport(), out);
        }
    }

    private static void printSection(String title, Map<String, Long> counts, PrintWriter out) {
        out.println(title);
        counts.forEach((label, count) -> out.printf("  %-32s %15d%n", label, count));
    }
}
