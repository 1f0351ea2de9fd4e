package muslin.cli;

import static muslin.cli.StageTest.assertContains;
import static muslin.cli.harness.Namespaces.FAR;
import static muslin.cli.harness.Namespaces.NEAR;
import static muslin.cli.harness.Namespaces.STRANGER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.cli.harness.Namespaces;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import muslin.cli.harness.Tshark;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two Muslin processes in two network namespaces. */
class UdpTest extends RealPeerTest {
    /** One sound packet for no QP; then it from a stranger, cut to each length and too long; then random bytes. */
    private static final String BAD_DATAGRAMS = """
            import random, socket, struct, sys, time, zlib
            near, far, stranger = sys.argv[1:]
            def send(source, datagrams):
                with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
                    out.bind((source, 50000))
                    for datagram in datagrams:
                        out.sendto(datagram, (near, 4791))
                        time.sleep(0.0005)
            def sound(source):
                ip = struct.pack('!BBHHHBBH', 0x45, 255, 116, 7, 0x4000, 255, 17, 0xffff)
                ip += socket.inet_aton(source) + socket.inet_aton(near)
                body = struct.pack('!BBHII', 4, 0, 0xffff, 0xffabcdef, 0) + bytes(range(72))
                covered = b'\\xff' * 8 + ip + struct.pack('!HHHH', 50000, 4791, 96, 0xffff) + body
                return body[:4] + b'\\0' + body[5:] + struct.pack('<I', zlib.crc32(covered))
            random.seed(1)
            send(far, [sound(far)])
            send(stranger, [sound(stranger)] * 100)
            send(far, [sound(far)[:length] for length in range(88)] + [sound(far) * 90])
            send(far, [random.randbytes(4 * random.randrange(4, 1000) + odd) for odd in (0, 1) for _ in range(500)])
            """;

    @BeforeAll
    void startBoth() throws IOException {
        stage = new Stage();
        namespaces = Namespaces.joinedByVeth(stage, MTU);
        startMuslin();
        stage.run("printf 'udp: " + FAR + "\\npeer: [198.51.100.7, 192.0.2.0/24]\\n' >far.yaml");
        stage.run(namespaces.far() + "muslin up --detach --name far --config far.yaml");
    }

    @AfterAll
    void stopBoth() {
        try {
            stage.run("muslin down --name near && muslin down --name far");
        } finally {
            stage.close();
        }
    }

    @Override
    String onPeer() {
        return namespaces.far() + "muslin on --name far node1 ";
    }

    static Stream<Tool> tools() {
        return TOOLS.stream();
    }

    static Stream<Tool> reliableTools() {
        return tools().filter(Tool::isReliable);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("tools")
    void crossesTheNetwork(Tool tool) {
        check(tool, false);
    }

    @ParameterizedTest(name = "{0}, with 2% loss")
    @MethodSource("reliableTools")
    void survivesLoss(Tool tool) {
        checkWithLoss(tool, true);
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"ib_write_bw -F -x 1 -q 64 -s 262144 -n 5", "ib_read_bw -F -x 1 -s 16777216 -n 5"})
    void aFloodOverflowsNoSocket(String command) {
        long before = overflows();

        check(new Tool(command, 80 << 20), false);

        assertEquals(before, overflows());
    }

    @Test
    void badDatagramsAreCountedAndDisturbNoConnection() {
        Running server = stage.start(onMuslin() + "rping -s -V -S 10000");
        Running client = stage.startOnceListening(server, onPeer() + "rping -c -V -S 10000 -a " + NEAR);
        awaitTraffic();
        List<Long> before = dropsAndRecoveries();

        stage.run(namespaces.far() + "python3 - " + NEAR + " " + FAR + " " + STRANGER + " <<'END'\n" + BAD_DATAGRAMS
                + "END");

        awaitTraffic();
        List<Long> after = dropsAndRecoveries();
        assertEquals(
                List.of(100L, 70L + 1 + 500, 18L + 500, 1L, 0L, 0L),
                IntStream.range(0, before.size())
                        .mapToObj(i -> after.get(i) - before.get(i))
                        .toList());
        assertEquals("", server.errors());
        String why = stage.run("muslin why --name near");
        assertContains("came from " + STRANGER + ", and its sender is not among the addresses given with --peer", why);
        assertContains("drop (" + FAR + " to " + NEAR + " QP 0xabcdef)", why);
        server.kill();
        client.status();
    }

    private void awaitTraffic() {
        long before = counter("hw_counters/rc_acks");
        Running.await(() -> counter("hw_counters/rc_acks") > before + 100, () -> "traffic");
    }

    private List<Long> dropsAndRecoveries() {
        return Stream.of(
                        "udp_rcv_foreign",
                        "udp_rcv_malformed",
                        "udp_rcv_bad_icrc",
                        "pkt_drops",
                        "rc_seqnak",
                        "seq_naks")
                .map(name -> counter("hw_counters/" + name))
                .toList();
    }

    @Test
    void onlyTheNamedAddressIsBoundAndWithoutTheOptionNone() {
        String sockets = "ss --no-header --all --numeric --udp --tcp exclude time-wait";
        String everywhere = stage.run(namespaces.far() + "muslin run --kind roce -- " + sockets);

        assertEquals(
                List.of(FAR + ":4791"),
                everywhere.lines().map(line -> line.split("\\s+", -1)[4]).toList());
    }

    @Test
    void thePortHasTheInterfacesNameAndAddressAndAStrangerIsUnreachable() {
        assertContains("::ffff:" + NEAR + ", RoCE v2", stage.run(onMuslin() + "ibv_devinfo -v"));
        assertEquals("near\n", stage.run(onMuslin() + "cat /sys/class/infiniband/muslin0/ports/1/gid_attrs/ndevs/1"));

        assertNotEquals(0, stage.start(onMuslin() + "rping -c -a " + STRANGER).status());

        assertContains(STRANGER + " is not among the addresses given with --peer", stage.run("muslin why --name near"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "--udp 192.0.2.1, --udp needs --peer",
        "--peer 192.0.2.2, --peer needs --udp",
        "--udp 0.0.0.0 --peer 192.0.2.2, is no host's address",
        "--udp 192.0.2.1 --peer 192.0.2, '--peer: ''192.0.2'' is not an IPv4 address'",
        "--udp 192.0.2.9 --peer 192.0.2.2, no interface of this machine has the address 192.0.2.9",
        "--udp 192.0.2.1 --peer 192.0.2.2, Address already in use",
        "--udp 192.0.2.1 --peer 192.0.2.2 -t star:2, leave out the topology"
    })
    void mistakesStartNothing(String options, String message) {
        Running refused = stage.start(namespaces.near() + "muslin up " + options);

        assertEquals(2, refused.status(), refused::toString);
        assertContains(message, refused.errors());
        assertEquals(2, stage.leftFiles().size());
    }

    @Test
    void aCaptureAndTheCountersShowThePeersOwnAddresses() {
        Running capture = stage.start("muslin capture --name near node1 --count 20 -w peer.pcap");
        Running.await(() -> capture.errors().contains("\n"), capture::toString);

        check(RPING, true);

        capture.succeed();
        assertEquals(
                Set.of(List.of(NEAR, FAR, "4791"), List.of(FAR, NEAR, "4791")),
                Set.copyOf(Tshark.fields(stage, "peer.pcap", "ip.src", "ip.dst", "udp.dstport")));
        assertContains("node1:1, " + NEAR + ", ACTIVE", stage.run("muslin counters --name near node1"));
    }

    @Test
    void aFabricThatStopsDisconnectsItsPeersEvenOnLoopback() {
        String rping = namespaces.near() + "muslin %s rping -V %s";
        stage.run(namespaces.near() + "muslin up --detach --name two --udp 127.0.0.2 --peer 127.0.0.3 && "
                + namespaces.near() + "muslin up --detach --name three --udp 127.0.0.3 --peer 127.0.0.2");
        Running server = stage.start(rping.formatted("on --name two node1", "-s"));
        stage.startOnceListening(server, rping.formatted("on --name three node1", "-c -a 127.0.0.2"));
        Running.await(() -> stage.sysfs("--name two node1", "hw_counters/rc_acks") > 10, server::toString);

        stage.run("muslin down --name three");

        server.status();
        stage.run("muslin down --name two");
        assertContains("DISCONNECT EVENT", server.errors());
    }

    private long overflows() {
        return counter("hw_counters/udp_rcv_overflows")
                + stage.sysfs("--name far node1", "hw_counters/udp_rcv_overflows");
    }
}
