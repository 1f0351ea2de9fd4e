package muslin.cli;

import static muslin.cli.harness.Namespaces.FAR;
import static muslin.cli.harness.Namespaces.NEAR;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.cli.harness.Namespaces;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.TestInstance;

/** Stock programs between a Muslin host on a UDP socket, in the near namespace, and a peer at the far address. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RealPeerTest {
    /** Room for packets of 4096 bytes. */
    static final int MTU = 9000;

    private static final int ATTEMPTS = 4;

    /** A program, what its server and its client add, and how many bytes at least cross the link. */
    record Tool(String command, String server, String client, long leastBytes) {
        Tool(String command, long leastBytes) {
            this(command, "", "", leastBytes);
        }

        boolean isReliable() {
            return !command.contains("_ud_");
        }

        @Override
        public String toString() {
            return command;
        }
    }

    static final Tool RPING = new Tool("rping -V -C 20 -S 40000", "-s", "-c -a", 1_600_000);

    static final List<Tool> TOOLS = List.of(
            new Tool("ibv_rc_pingpong -c -g 1 -s 16381 -n 25", 819_050),
            new Tool("ibv_ud_pingpong -g 1 -s 1021 -n 100", 204_200),
            new Tool("ib_write_bw -F -x 1 -n 100", 6_553_600),
            new Tool("ib_read_bw -F -x 1 -n 100", 6_553_600),
            new Tool("ib_read_bw -F -x 1 -m 1024 -s 300001 -n 5", 1_500_005),
            new Tool("ib_send_bw -F -x 1 -n 100", 6_553_600),
            new Tool("ib_atomic_bw -F -x 1 -A FETCH_AND_ADD -n 500", 60_000),
            new Tool("ib_atomic_bw -F -x 1 -A CMP_AND_SWAP -n 500", 60_000),
            RPING);

    Stage stage;
    Namespaces namespaces;

    /** The words that run a command on the peer. */
    abstract String onPeer();

    String onMuslin() {
        return namespaces.near() + "muslin on --name near node1 ";
    }

    void startMuslin() {
        stage.run(namespaces.near() + "muslin up --detach --name near --udp " + NEAR + " --peer " + FAR);
    }

    /** A counter of the near host's, as in {@code hw_counters/rc_resends}. */
    long counter(String path) {
        return stage.sysfs("--name near node1", path);
    }

    void check(Tool tool, boolean muslinServes) {
        long before = wireBytes();
        List<Running> sides = run(tool, muslinServes);

        String output = sides.getFirst().succeed() + sides.getLast().succeed();
        assertFalse(output.contains("invalid data") || output.contains("mismatch"), output);
        assertTrue(wireBytes() - before > tool.leastBytes);
        assertEquals(0, counter("hw_counters/udp_rcv_bad_icrc") + counter("hw_counters/udp_xmit_errors"));
    }

    /**
     * A program may end while the ACK of its peer's last send is lost. No transport can help that peer, so a run in
     * which one side alone got through is repeated.
     */
    void checkWithLoss(Tool tool, boolean muslinServes) {
        stage.run("muslin why --name near --clear; muslin fault drop --name near node1 --rate 2%");
        try {
            List<Running> sides = run(tool, muslinServes);
            for (int attempt = 1; attempt < ATTEMPTS && lostTheLastAck(sides); attempt++) {
                sides = run(tool, muslinServes);
            }
            String output = sides.getFirst().succeed() + sides.getLast().succeed();
            assertFalse(output.contains("invalid data") || output.contains("mismatch"), output);
            StageTest.assertContains("lost it on the link", stage.run("muslin why --name near"));
        } finally {
            stage.run("muslin fault clear --name near");
        }
    }

    private static boolean lostTheLastAck(List<Running> sides) {
        return sides.stream()
                        .anyMatch(side -> side.status() == 0 && side.output().contains("iters in"))
                && sides.stream().anyMatch(side -> side.toString().contains("retry counter exceeded"));
    }

    /** Returns the client and the server, once both have ended. */
    private List<Running> run(Tool tool, boolean muslinServes) {
        Running server = stage.start((muslinServes ? onMuslin() : onPeer()) + tool.command + " " + tool.server);
        Running client = stage.startOnceListening(
                server,
                (muslinServes ? onPeer() : onMuslin()) + tool.command + " " + tool.client + " "
                        + (muslinServes ? NEAR : FAR));
        client.status();
        server.status();
        return List.of(client, server);
    }

    private long wireBytes() {
        return 4 * (counter("counters/port_xmit_data") + counter("counters/port_rcv_data"));
    }
}
