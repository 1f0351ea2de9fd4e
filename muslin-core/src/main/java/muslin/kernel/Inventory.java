package muslin.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import muslin.adapter.AdapterPort;
import muslin.adapter.ContextDump;
import muslin.adapter.Throttle;
import muslin.transport.QpSnapshot;

/** What the programs on one host have made, at one moment. */
public record Inventory(
        List<Integer> pids,
        List<Qp> queuePairs,
        List<Cq> completionQueues,
        List<Region> regions,
        List<Receiver> receivers) {
    /** A port's receive header queues, and the congestion table index of each SL where that is not 0. */
    public record Receiver(
            String device,
            int port,
            boolean prescan,
            List<ContextDump> contexts,
            Map<Integer, Integer> congestionIndices) {}
    /** A QP, with the handles of its CQs. */
    public record Qp(int pid, String device, int sendCq, int receiveCq, QpSnapshot qp) {}

    /** A CQ, and how many completions wait in it to be polled. */
    public record Cq(int pid, String device, int handle, int size, int waiting, boolean armed, boolean overrun) {}

    /** A region, at the address that requests name it by. */
    public record Region(int pid, String device, int key, long address, long bytes, List<String> access) {}

    public static Inventory of(HostKernel kernel) {
        var inventory = new Inventory(
                kernel.contexts.stream().map(context -> context.pid).distinct().toList(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        for (AdapterPort port : kernel.host.ports()) {
            var indices = new TreeMap<Integer, Integer>();
            IntStream.range(0, Throttle.LEVELS)
                    .filter(sl -> port.throttle().index(sl) != 0)
                    .forEach(sl -> indices.put(sl, port.throttle().index(sl)));
            inventory.receivers.add(new Receiver(
                    kernel.host
                            .deviceNames()
                            .get(kernel.host.adapters().indexOf(port.link().node())),
                    port.address().port(),
                    port.receivePath().prescans(),
                    port.receivePath().dump(),
                    indices));
        }
        for (VerbsContext context : kernel.contexts) {
            String device = kernel.host.deviceNames().get(kernel.host.adapters().indexOf(context.adapter));
            context.objects().forEach(object -> object.listIn(inventory, device));
        }
        return inventory;
    }
}
