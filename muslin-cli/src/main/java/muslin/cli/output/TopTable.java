package muslin.cli.output;

import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import muslin.Fabric;
import muslin.cli.web.Meter;
import muslin.cluster.watch.Gauge;
import muslin.cluster.watch.Gauges;
import muslin.text.Amounts;
import muslin.text.Nearest;

/** One reading of {@code muslin top}. */
public final class TopTable {
    private static final int BAR_WIDTH = 10;

    public enum Order {
        LOAD(Gauge::load),
        WAITING(Gauge::waiting),
        ERRORS(gauge -> (double) gauge.errors());

        @SuppressWarnings("ImmutableEnumChecker")
        final Comparator<Gauge> worstFirst;

        Order(ToDoubleFunction<Gauge> figure) {
            worstFirst = Comparator.comparingDouble(figure)
                    .thenComparingDouble(Gauge::load)
                    .reversed();
        }
    }

    private TopTable() {}

    public static void print(Fabric fabric, Meter meter, Order order, long most, PrintWriter out)
            throws InterruptedException {
        Gauges gauges = meter.read();
        Gauges.Totals totals = gauges.totals();
        out.printf(
                "Fabric '%s': %d links, %d down, %d degraded; %d errors%n",
                fabric.name(), totals.links(), totals.linksDown(), totals.linksDegraded(), totals.errors());
        out.printf(
                "Hosts send %s; model time runs at %s%% of the wall clock%n%n",
                Amounts.formatGbps(totals.sentGbps()), Amounts.rounded(100 * meter.pace(), 2));
        List<Gauge> listed = gauges.all().stream()
                .filter(gauge -> !gauge.isQuiet())
                .sorted(order.worstFirst)
                .limit(most)
                .toList();
        if (listed.isEmpty()) {
            out.println("Every port is idle.");
            return;
        }
        var table = new TextTable("PORT", "PEER", "LINK", "Gb/s", "LOAD", "WAITING", "ERRORS");
        for (Gauge gauge : listed) {
            table.add(
                    gauge.name(),
                    gauge.peerName(),
                    linkOf(gauge),
                    String.format(Locale.ROOT, "%7.3f", gauge.gbps()),
                    percent(gauge.load()) + " " + "#".repeat((int) Math.round(gauge.load() * BAR_WIDTH)),
                    percent(gauge.waiting()),
                    gauge.errors());
        }
        table.print(out);
    }

    private static String linkOf(Gauge gauge) {
        String health = Nearest.label(gauge.health());
        if (gauge.health() == Gauge.Health.DEGRADED) {
            return gauge.rate().spelling() + ", " + health;
        }
        return gauge.health() == Gauge.Health.UP ? gauge.rate().spelling() : health;
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%3.0f%%", 100 * share);
    }
}
