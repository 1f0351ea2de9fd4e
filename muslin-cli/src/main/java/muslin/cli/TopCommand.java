package muslin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import muslin.Fabric;
import muslin.cli.output.Screen;
import muslin.cli.output.TopTable;
import muslin.cli.web.Meter;
import muslin.engine.Engine;
import muslin.text.Nearest;
import muslin.text.Numbers;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code muslin top}. */
@Command(
        description = "Show the busiest ports, and keep the list current.",
        sortOptions = false,
        footer = "%nq or Ctrl-C ends it. Rates are in model time, and are what the port sends.")
final class TopCommand extends FabricCommand {
    private static final String ON_SCREEN = "--on-screen";
    private static final long SHORTEST_PAUSE_NS = 10_000_000;

    @Option(
            names = {"-s", "--sort"},
            paramLabel = "ORDER",
            description = "load, waiting or errors. Default: load.")
    String sort = "load";

    @Option(names = "--every", paramLabel = "TIME", description = "The time between two readings. Default: 1s.")
    String every = "1s";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Print N readings, one below the other. Default: 1, unless this is a terminal.")
    @Nullable
    String count;

    @Option(names = "--rows", paramLabel = "N", description = "The most ports to list. Default: 50.")
    String rows = "50";

    @Option(names = ON_SCREEN, hidden = true)
    boolean onScreen;

    private @Nullable Screen screen;

    TopCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    boolean runsUntilInterrupted() {
        return true;
    }

    @Override
    int forward() throws IOException, InterruptedException {
        if (count != null || !Screen.isPresent()) {
            return super.forward();
        }
        try (var taken = new Screen()) {
            screen = taken;
            return super.forward();
        }
    }

    @Override
    List<String> forwardedArguments() {
        var arguments = new ArrayList<>(super.forwardedArguments());
        if (screen != null) {
            arguments.add(1, ON_SCREEN);
        }
        return arguments;
    }

    @Override
    void run(Fabric fabric, PrintWriter out) throws InterruptedException {
        TopTable.Order order = Nearest.constant("an order", sort, TopTable.Order.class);
        long pauseNs = Times.parsePs(every) / Engine.NANOSECOND;
        if (pauseNs < SHORTEST_PAUSE_NS) {
            throw new IllegalArgumentException("--every must be at least 10ms");
        }
        long most = Numbers.whole("the rows", rows, 1, Integer.MAX_VALUE);
        long left =
                count != null ? Numbers.whole("the count", count, 1, Long.MAX_VALUE) : onScreen ? Long.MAX_VALUE : 1;
        var interrupted = new CountDownLatch(1);
        client.onInterrupt(interrupted::countDown);
        var meter = new Meter(fabric, pauseNs);
        try {
            do {
                var text = new StringWriter();
                TopTable.print(fabric, meter, order, most, new PrintWriter(text));
                out.print(onScreen ? Screen.filledWith(text.toString()) : text + (left > 1 ? "\n" : ""));
            } while (!out.checkError() && --left > 0 && !interrupted.await(pauseNs, TimeUnit.NANOSECONDS));
        } finally {
            out.print(onScreen ? Screen.LEAVE : "");
            out.flush();
        }
    }
}
