package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import muslin.cli.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tests' own verbs programs, which check every byte and every status. */
class VerbsTest extends FabricTest {
    /** The fabric then copies through the kernel, and not through shared pages. */
    private static final String THREADED = "VERBS_CHECK_THREAD=1";

    @BeforeAll
    void compile() {
        stage.compile("verbs-check", "-libverbs", "-lpthread");
        stage.compile("raw-commands", "-libverbs");
    }

    private String check(String name, String client, String environment) {
        String command = "env " + environment + " verbs-check " + name + " " + PORT;
        return stage.pair("node1", command, PORT, client, command + " node1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", THREADED})
    void everyByteArrivesAtEverySize(String environment) {
        long before = stage.sysfs("node16", "counters/port_xmit_data");

        String output = check("bytes", "node16", environment);

        long payload = Long.parseLong(output.replaceAll("(?s).*payload-bytes (\\d+).*", "$1"));
        assertTrue(payload > 128 << 20, output);
        assertTrue(4 * (stage.sysfs("node16", "counters/port_xmit_data") - before) > payload);
    }

    @ParameterizedTest
    @ValueSource(strings = {"last-byte", "order", "atomics", "ud", "events", "rnr", "errors"})
    void holdsBetweenPods(String name) {
        long before = wireBytes("node16");

        check(name, "node16", "");
        check(name, "node16", THREADED);
        assertTrue(wireBytes("node16") > before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bytes", "order", "errors"})
    void holdsOnOneHostWithGlobalRoutes(String name) {
        long before = stage.sysfs("node1", "hw_counters/loop_pkts");

        check(name, "node1", "VERBS_CHECK_GID=0");

        assertTrue(stage.sysfs("node1", "hw_counters/loop_pkts") > before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"verbs-check objects", "raw-commands"})
    void mistakesGetTheKernelsErrors(String program) {
        long before = stage.sysfs("node4", "hw_counters/loop_pkts");

        stage.run("muslin on node4 " + program);

        assertTrue(stage.sysfs("node4", "hw_counters/loop_pkts") > before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream-write", "stream-send", "stream-read"})
    void killingTheServerExhaustsTheClientsRetries(String name) {
        Running server = stage.serve("node1", "env " + THREADED + " verbs-check " + name + " " + PORT, PORT);
        Running client = streamFrom(name);

        server.kill();

        assertTrue(client.succeed().contains("status RETRY_EXC_ERR"), client.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream-write", "stream-send", "stream-read"})
    void killingTheClientLeavesTheServerUnharmed(String name) {
        Running server = stage.serve("node1", "verbs-check " + name + " " + PORT, PORT);

        streamFrom(name).kill();

        assertTrue(server.succeed().contains("peer gone"), server.toString());
        assertFalse(server.output().contains("status"), server.toString());
    }

    private Running streamFrom(String name) {
        long before = wireBytes("node16");
        Running client = stage.start("muslin on node16 verbs-check " + name + " " + PORT + " node1");
        client.awaitOutput("streaming");
        Running.await(() -> wireBytes("node16") - before > 50 << 20, client::toString);
        return client;
    }
}
