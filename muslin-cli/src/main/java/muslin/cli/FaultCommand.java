package muslin.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muslin.Fabric;
import muslin.cli.output.Json;
import muslin.cli.output.TextTable;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;
import muslin.text.Nearest;
import muslin.text.Numbers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin fault}. */
@Command(
        description = "Break the fabric on purpose. Prints the new fault's ID.",
        customSynopsis = {
            "muslin fault drop|corrupt|duplicate|reorder|delay PLACE [--rate P | --nth N]",
            "                    [--opcode NAME] [--qpn N] [--direction D] [--by TIME]",
            "       muslin fault link-down PLACE",
            "       muslin fault degrade PLACE [--width W] [--speed S]",
            "       muslin fault silence NODE",
            "       muslin fault slow-host HOST --by TIME",
            "       muslin fault qp-error HOST [--qpn N]",
            "       muslin fault list [--json]",
            "       muslin fault clear [ID]"
        },
        sortOptions = false,
        usageHelpWidth = 88,
        footer = {
            "%nPLACE is NODE:PORT, a host (its first port) or a switch (all its links).",
            "%nExamples:",
            "  muslin fault drop node1 --rate 1%%",
            "  muslin fault drop node2 --opcode ack --nth 3",
            "  muslin fault link-down switch1:3 --at 2s --for 200ms"
        })
@SuppressWarnings("UnusedVariable") // The options are read by their names.
final class FaultCommand extends FabricCommand {
    @Parameters(index = "0", paramLabel = "FAULT", hidden = true)
    String action = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PLACE", hidden = true)
    @Nullable
    String subject;

    @Option(names = "--rate", paramLabel = "P", description = "The share of packets to hit, from 0 to 1. Default: all.")
    @Nullable
    String rate;

    @Option(names = "--nth", paramLabel = "N", description = "Hit only the Nth packet that goes one way.")
    @Nullable
    String nth;

    @Option(
            names = "--opcode",
            paramLabel = "NAME",
            description =
                    "Only send, write, read, read-response, atomic, ack, nak or mad packets, or one opcode such as write-last.")
    @Nullable
    String opcode;

    @Option(names = "--qpn", paramLabel = "N", description = "Only this QP, or the packets from and to it.")
    @Nullable
    String qpn;

    @Option(names = "--direction", paramLabel = "D", description = "out of PLACE, in to it, or both (the default).")
    @Nullable
    String direction;

    @Option(
            names = "--by",
            paramLabel = "TIME",
            description = "How long a packet is delayed, held for others to pass, or takes a slow host.")
    @Nullable
    String by;

    @Option(names = "--width", paramLabel = "W", description = "1x, 2x, 4x or 8x.")
    @Nullable
    String width;

    @Option(names = "--speed", paramLabel = "S", description = "A slower generation, such as QDR.")
    @Nullable
    String speed;

    @Option(names = "--at", paramLabel = "TIME", description = "Begin after this long. Default: now.")
    @Nullable
    String at;

    @Option(names = "--for", paramLabel = "TIME", description = "End after this long. Default: when cleared.")
    @Nullable
    String duration;

    @Option(names = "--json", description = "List as JSON.")
    boolean json;

    FaultCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        List<String> actions = Stream.concat(
                        Stream.of(FaultKind.values()).map(Nearest::label), Stream.of("list", "clear"))
                .toList();
        switch (Nearest.choice("a fault or an action", action, actions, same -> same)) {
            case "list" -> list(fabric.faults(Faults::list), out);
            case "clear" -> clear(fabric);
            default -> {
                FaultPlan plan = plan();
                out.println(fabric.<Integer>faults(faults -> faults.add(plan)));
            }
        }
    }

    private FaultPlan plan() {
        if (subject == null) {
            throw new IllegalArgumentException("say where, as in 'muslin fault " + action + " node1'");
        }
        var plan = new FaultPlan(FaultKind.parse(action), subject);
        for (String option : FaultPlan.OPTIONS) {
            String value = spec.findOption("--" + option).getValue();
            if (value != null) {
                plan.with(option, value);
            }
        }
        return plan;
    }

    private void clear(Fabric fabric) {
        List<Integer> ids = subject == null || subject.equalsIgnoreCase("all")
                ? null
                : List.of((int) Numbers.whole("a fault's ID", subject, 1, Integer.MAX_VALUE));
        fabric.faults(faults -> {
            (ids != null ? ids : faults.list().stream().map(Faults.Entry::id).toList()).forEach(faults::clear);
            return faults;
        });
    }

    private void list(List<Faults.Entry> faults, PrintWriter out) {
        if (json) {
            Json.print(Map.of("faults", faults), out);
        } else if (faults.isEmpty()) {
            out.println("No fault is set.");
        } else {
            var table = new TextTable("ID", "STATE", "FIRED", "FAULT");
            faults.forEach(fault -> table.add(fault.id(), fault.state(), fault.fired(), fault.fault()));
            table.print(out);
        }
    }
}
