package muslin.cli.web;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muslin.Fabric;
import muslin.capture.Capture;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.text.Numbers;

/** What the page's buttons do. */
final class Actions {
    private static final int CAPTURE_PACKETS = 5000;
    private static final int CAPTURE_SECONDS = 3;

    private final Fabric fabric;

    Actions(Fabric fabric) {
        this.fabric = fabric;
    }

    /** Takes a kind, a place, and the options of {@code muslin fault}. */
    void addFault(Call call) throws IOException {
        var plan = new FaultPlan(FaultKind.parse(call.parameter("kind")), call.parameter("place"));
        Map<String, List<String>> options = call.parameters();
        options.keySet().removeAll(List.of("kind", "place"));
        options.forEach((option, values) -> plan.with(option, values.getLast()));
        int id = fabric.faults(faults -> faults.add(plan));
        call.sendJson(Map.of("id", id));
    }

    void clearFault(Call call) throws IOException {
        int id = (int) Numbers.whole("the id", call.parameter("id"), 1, Integer.MAX_VALUE);
        call.sendJson(fabric.faults(faults -> {
            faults.clear(id);
            return Map.of("id", id);
        }));
    }

    /** Gathered in memory: the model waits for a capture's reader, and must not wait for a browser. */
    synchronized void capture(Call call) throws IOException, InterruptedException {
        Capture capture = fabric.startCapture(
                call.parameter("place"), new Capture.Options(Capture.Options.WHOLE_PACKETS, CAPTURE_PACKETS, true));
        CompletableFuture.delayedExecutor(CAPTURE_SECONDS, TimeUnit.SECONDS).execute(capture::end);
        var file = new ByteArrayOutputStream();
        fabric.write(capture, file);
        file.writeTo(call.begin("application/vnd.tcpdump.pcap"));
    }
}
