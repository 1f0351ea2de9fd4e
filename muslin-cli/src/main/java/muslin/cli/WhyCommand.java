package muslin.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import muslin.Fabric;
import muslin.cli.output.Json;
import muslin.cluster.Explanation;
import muslin.engine.Engine;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin why}. */
@Command(
        description = "Explain the recent failed completions, refused verbs, NAKs, drops and stalls.",
        footer = "%nThe oldest come first. Repeats are counted, with the figures of the latest.")
final class WhyCommand extends FabricCommand {
    /** Of the lines that a failed command gets unasked, this many come from each end. */
    private static final int UNASKED_LINES = 10;

    @Parameters(arity = "0..1", paramLabel = "HOST", description = "Only what happened on this host or to its packets.")
    @Nullable
    String host;

    @Option(names = "--all", description = "Also what correct programs cause, such as RNR NAKs that a retry got past.")
    boolean all;

    @Option(names = "--clear", description = "Then forget everything, on all hosts.")
    boolean clear;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    WhyCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        List<Explanation> explanations = fabric.explanations(host, all, clear);
        if (json) {
            Json.print(Map.of("explanations", explanations), out);
        } else if (explanations.isEmpty()) {
            spec.commandLine().getErr().println("Nothing has gone wrong.");
        } else {
            for (Explanation explanation : explanations) {
                out.printf(
                        "%7s ago  %s%n", Times.format((double) explanation.ageUs() * Engine.MICROSECOND), explanation);
            }
        }
    }

    /** For a command that has failed. The first lines tend to have the cause, and the last ones what it died of. */
    static void printUnasked(Fabric fabric) {
        List<Explanation> lines = fabric.explanations(null, false, false);
        for (int i = 0; i < lines.size(); i++) {
            if (i < UNASKED_LINES || i >= lines.size() - UNASKED_LINES) {
                System.err.println("muslin: " + lines.get(i));
            } else if (i == UNASKED_LINES) {
                System.err.println(
                        "muslin: and " + (lines.size() - 2 * UNASKED_LINES) + " more, which 'muslin why' shows");
            }
        }
    }
}
