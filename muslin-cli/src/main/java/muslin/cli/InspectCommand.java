package muslin.cli;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muslin.Fabric;
import muslin.adapter.ContextDump;
import muslin.cli.output.Json;
import muslin.cli.output.TextTable;
import muslin.kernel.Inventory;
import muslin.transport.QpSnapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin inspect}. */
@Command(description = "Show a host's processes, QPs, CQs, memory regions and receive header queues.")
final class InspectCommand extends FabricCommand {
    @Parameters(paramLabel = "HOST", description = "A name such as node2, a GUID or a description.")
    String host = "";

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    InspectCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        Inventory inventory = fabric.inventory(host);
        if (json) {
            var report = new LinkedHashMap<String, Object>();
            report.put("host", fabric.hostName(host));
            report.put("processes", inventory.pids().stream().map(Program::of).toList());
            report.put(
                    "queue_pairs",
                    inventory.queuePairs().stream()
                            .map(InspectCommand::flattened)
                            .toList());
            report.put("completion_queues", inventory.completionQueues());
            report.put("regions", inventory.regions());
            report.put("receive_queues", inventory.receivers());
            Json.print(report, out);
            return;
        }
        if (inventory.pids().isEmpty()) {
            out.println("No program on " + fabric.hostName(host) + " has a device open.");
        } else {
            printProcesses(inventory, out);
            printQueuePairs(inventory, out);
            printCompletionQueues(inventory, out);
            printRegions(inventory, out);
        }
        inventory.receivers().forEach(receiver -> printReceiver(receiver, out));
    }

    private static void printReceiver(Inventory.Receiver receiver, PrintWriter out) {
        out.printf(
                "%nReceive header queues of %s:%d, prescan %s%n",
                receiver.device(), receiver.port(), receiver.prescan() ? "on" : "off");
        var table = new TextTable(
                "CONTEXT",
                "ENTRIES",
                "WORDS",
                "MODE",
                "CONTROL",
                "STATUS",
                "HEAD",
                "TAIL",
                "SW HEAD",
                "WAITING",
                "OVERFLOWS",
                "SKIPPED",
                "FULL BATCHES");
        receiver.contexts()
                .forEach(context -> table.add(Json.fields(context).values().stream()
                        .filter(field -> !(field instanceof List))
                        .toArray()));
        table.print(out);
        for (ContextDump context : receiver.contexts()) {
            for (ContextDump.Entry entry : context.first()) {
                out.printf(
                        "context %d, offset %d: opcode %#04x QP %#x PSN %#x%n",
                        context.context(), entry.offset(), entry.opcode(), entry.qpn(), entry.psn());
            }
        }
        receiver.congestionIndices()
                .forEach((sl, index) -> out.printf("SL %d is slowed to congestion table index %d%n", sl, index));
    }

    /** A process that has a device open. */
    record Program(int pid, @Nullable String command) {
        static Program of(int pid) {
            return new Program(
                    pid,
                    ProcessHandle.of(pid)
                            .flatMap(handle -> handle.info().commandLine())
                            .orElse(null));
        }
    }

    private static Map<String, @Nullable Object> flattened(Inventory.Qp entry) {
        Map<String, @Nullable Object> fields = Json.fields(entry);
        fields.remove("qp");
        fields.putAll(Json.fields(entry.qp()));
        return fields;
    }

    private static void printProcesses(Inventory inventory, PrintWriter out) {
        var table = new TextTable("PID", "COMMAND");
        inventory.pids().forEach(pid -> table.add(pid, Program.of(pid).command));
        table.print(out);
    }

    private static void printQueuePairs(Inventory inventory, PrintWriter out) {
        var table = new TextTable(
                "QP",
                "PID",
                "PORT",
                "TYPE",
                "STATE",
                "PEER",
                "NEXT PSN",
                "UNACKED",
                "EXPECTED",
                "SENDS",
                "RECEIVES",
                "CQS");
        for (Inventory.Qp entry : inventory.queuePairs()) {
            QpSnapshot qp = entry.qp();
            QpSnapshot.Peer peer = qp.peer();
            table.add(
                    hex(qp.qpn()),
                    entry.pid(),
                    entry.device() + ":" + qp.port(),
                    qp.type(),
                    qp.state(),
                    peer == null
                            ? null
                            : "%s QP %#x SL %d MTU %d".formatted(peer.address(), peer.qpn(), peer.sl(), peer.mtu()),
                    hex(qp.nextPsn()),
                    hex(qp.unackedPsn()),
                    hex(qp.expectedPsn()),
                    qp.sends(),
                    qp.receives(),
                    entry.sendCq() + "," + entry.receiveCq());
        }
        out.println();
        table.print(out);
        for (Inventory.Qp entry : inventory.queuePairs()) {
            if (entry.qp().trouble() != null) {
                out.printf("QP %#x: %s%n", entry.qp().qpn(), entry.qp().trouble());
            }
        }
    }

    private static void printCompletionQueues(Inventory inventory, PrintWriter out) {
        var table = new TextTable("CQ", "PID", "DEVICE", "SIZE", "UNPOLLED", "STATE");
        for (Inventory.Cq cq : inventory.completionQueues()) {
            table.add(
                    cq.handle(),
                    cq.pid(),
                    cq.device(),
                    cq.size(),
                    cq.waiting(),
                    cq.overrun() ? "overrun" : cq.armed() ? "armed" : null);
        }
        out.println();
        table.print(out);
    }

    private static void printRegions(Inventory inventory, PrintWriter out) {
        var table = new TextTable("REGION", "PID", "DEVICE", "ADDRESS", "BYTES", "ACCESS");
        for (Inventory.Region region : inventory.regions()) {
            table.add(
                    hex(region.key()),
                    region.pid(),
                    region.device(),
                    hex(region.address()),
                    region.bytes(),
                    String.join(" ", region.access()));
        }
        out.println();
        table.print(out);
    }

    private static @Nullable String hex(@Nullable Number number) {
        return number == null ? null : "%#x".formatted(number);
    }
}
