package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The counters must equal the packets, however they are read. */
class CountersTest extends FabricTest {
    private static final int MESSAGES = 100;

    // 10,001 bytes at an MTU of 4096, each packet with an LRH, a BTH and an ICRC: 24 bytes.
    private static final long WRITE_WORDS = ((24 + 16 + 4096) + (24 + 4096) + (24 + 1809 + 3)) / 4;
    private static final long ACK_WORDS = (24 + 4) / 4;
    private static final long MAD_WORDS = (24 + 8 + 256) / 4;

    private record Counts(long xmitPackets, long xmitWords, long rcvPackets, long rcvWords) {
        static final Counts NONE = new Counts(0, 0, 0, 0);

        static Counts of(JsonNode counters) {
            return new Counts(
                    counters.get("port_xmit_packets").asLong(),
                    counters.get("port_xmit_data").asLong(),
                    counters.get("port_rcv_packets").asLong(),
                    counters.get("port_rcv_data").asLong());
        }

        Counts reversed() {
            return new Counts(rcvPackets, rcvWords, xmitPackets, xmitWords);
        }

        Counts withMads(int sent, int received) {
            return new Counts(
                    xmitPackets + sent,
                    xmitWords + sent * MAD_WORDS,
                    rcvPackets + received,
                    rcvWords + received * MAD_WORDS);
        }
    }

    private static final Counts SENDER =
            new Counts(3 * MESSAGES, MESSAGES * WRITE_WORDS, MESSAGES, MESSAGES * ACK_WORDS);

    @Test
    void everyViewAgreesWithThePacketsSent() {
        String tool = "ib_write_bw -F -s 10001 -n " + MESSAGES;
        stage.pair("node1", tool, PORT, "node16", tool + " node1");
        Map<String, JsonNode> ports = ports();
        List<String> forward = path(16, 1, ports);
        List<String> back = path(1, 16, ports);

        assertEquals(6, forward.size());
        var expected = new HashMap<String, Counts>();
        addAlong(forward, ports, expected, 3 * MESSAGES, MESSAGES * WRITE_WORDS);
        addAlong(back, ports, expected, MESSAGES, MESSAGES * ACK_WORDS);
        ports.forEach((place, port) -> {
            assertEquals(expected.getOrDefault(place, Counts.NONE), Counts.of(port.get("counters")), place);
            if (expected.containsKey(place)) {
                assertEquals(expected.get(place), Counts.of(port.at("/lanes/0")), place);
            }
        });
        assertEquals(SENDER, expected.get("node16:1"));
        assertEquals(SENDER.reversed(), expected.get("node1:1"));

        for (String host : List.of("node1", "node16", "node2")) {
            Counts counted = Counts.of(ports().get(host + ":1").get("counters"));
            assertEquals(counted, perfquery(host, ""), host);
            assertEquals(counted, sysfs(host), host);
        }
        for (String place : expected.keySet()) {
            if (place.startsWith("switch")) {
                checkSwitchPort(place);
            }
        }
    }

    /** The query is traffic too: where it came in by this port, its last answer had not left when it was read. */
    private void checkSwitchPort(String place) {
        JsonNode port = json("muslin counters --json " + place).at("/ports/0");
        Counts before = Counts.of(port.get("counters"));
        Counts queried = perfquery("node2", port.get("lid") + " " + port.get("port"));
        Counts after = Counts.of(json("muslin counters --json " + place).at("/ports/0/counters"));

        int requests = (int) (after.rcvPackets - before.rcvPackets);
        int answers = (int) (after.xmitPackets - before.xmitPackets);
        assertEquals(before.withMads(answers, requests), after, place);
        assertEquals(before.withMads(Math.max(0, answers - 1), requests), queried, place);
    }

    @Test
    void perfqueryResetsWhatItIsAskedTo() {
        try (var own = new Stage()) {
            String output = own.run("""
                    muslin run -- sh -ec 'perfquery 2 >/dev/null; cd /sys/class/infiniband/muslin0/ports/1/counters
                    cat port_xmit_packets port_rcv_packets; perfquery -R 1 1 0x4000; cat port_xmit_packets port_rcv_packets'
                    """);
            assertEquals("2\n2\n0\n2\n", output);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void addAlong(
            List<String> path, Map<String, JsonNode> ports, Map<String, Counts> into, long packets, long words) {
        for (String place : path) {
            add(into, place, new Counts(packets, words, 0, 0));
            add(into, ports.get(place).get("peer").asString(), new Counts(0, 0, packets, words));
        }
    }

    private static void add(Map<String, Counts> into, String place, Counts more) {
        into.merge(
                place,
                more,
                (a, b) -> new Counts(
                        a.xmitPackets + b.xmitPackets,
                        a.xmitWords + b.xmitWords,
                        a.rcvPackets + b.rcvPackets,
                        a.rcvWords + b.rcvWords));
    }

    /** The output ports from one LID to another, as ibtracert reads them from the switches' tables. */
    private List<String> path(int from, int to, Map<String, JsonNode> ports) {
        var outputs = new ArrayList<String>();
        String node = "node" + from;
        Matcher hop = Pattern.compile("(?m)^\\[(\\d+)] -> ")
                .matcher(stage.run("muslin on node8 ibtracert " + from + " " + to));
        while (hop.find()) {
            outputs.add(node + ":" + hop.group(1));
            node = ports.get(outputs.getLast()).get("peer").asString().replaceAll(":.*", "");
        }
        assertEquals("node" + to, node);
        return outputs;
    }

    private Map<String, JsonNode> ports() {
        var ports = new HashMap<String, JsonNode>();
        for (JsonNode port : json("muslin counters --json").get("ports")) {
            ports.put(port.get("node").asString() + ":" + port.get("port"), port);
        }
        return ports;
    }

    private Counts perfquery(String host, String target) {
        String output = stage.run("muslin on " + host + " perfquery -x " + target);
        ToLongFunction<String> field =
                name -> Long.parseLong(output.replaceAll("(?s).*\n" + name + ":\\.+(\\d+).*", "$1"));
        return new Counts(
                field.applyAsLong("PortXmitPkts"),
                field.applyAsLong("PortXmitData"),
                field.applyAsLong("PortRcvPkts"),
                field.applyAsLong("PortRcvData"));
    }

    private Counts sysfs(String host) {
        return new Counts(
                stage.sysfs(host, "counters/port_xmit_packets"),
                stage.sysfs(host, "counters/port_xmit_data"),
                stage.sysfs(host, "counters/port_rcv_packets"),
                stage.sysfs(host, "counters/port_rcv_data"));
    }
}
