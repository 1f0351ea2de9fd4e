package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.regex.Pattern;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Mistakes get an explanation that names them, and correct programs get none. */
class WhyTest extends StageTest {
    private static final String RUN = "muslin run -t star:2,adapters=2 -- ";

    @BeforeAll
    void compile() {
        stage.compile("mistakes", "-libverbs");
        stage.compileMpi("mpi-check");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        past-region        | REM_ACCESS_ERR .* ended 8 bytes past region 0x\\w+, which is 0x\\w+ to 0x\\w+ .16384 bytes
        offset-as-address  | at 0x0 began \\d+ bytes before region
        deregistered       | REM_ACCESS_ERR .* rkey 0x\\w+ was deregistered [\\d.]+ .?s earlier
        own-key            | no region has rkey .* may be the local one
        swapped-key        | the byte order is wrong
        lkey               | LOC_PROT_ERR .* no region has lkey 0x0
        other-domain       | is in another protection domain
        region-rights      | was registered without IBV_ACCESS_REMOTE_WRITE
        qp-rights          | qp_access_flags of QP 0x\\w+ lack IBV_ACCESS_REMOTE_WRITE
        no-local-write     | a receive .* was registered without IBV_ACCESS_LOCAL_WRITE
        remote-write-only  | ibv_reg_mr failed with EINVAL: .* need the local write right
        read-only-memory   | ibv_reg_mr failed with EFAULT: .* read-only
        freed              | LOC_PROT_ERR .* no longer mapped
        no-receive         | RNR_RETRY_EXC_ERR .* no receive was posted
        no-receive-ever    | stall: a send with wr_id 0x7 .* no receive was posted
        short-receive      | the message has 2048 bytes, and the posted receive holds only 100
        peer-in-init       | RETRY_EXC_ERR .* is still in Init
        peer-destroyed     | RETRY_EXC_ERR .* was destroyed
        psn-behind         | RETRY_EXC_ERR .* disagree on the PSN: .* sq_psn 0x3e8, .* 0xa
        psn-ahead          | RETRY_EXC_ERR .* disagree on the PSN: .* sq_psn 0x3e8, .* 0x1388
        mtu                | disagree on the MTU: a packet has 2048 bytes, .* is 1024
        pkey               | RETRY_EXC_ERR .* disagree on the P_Key
        global             | RETRY_EXC_ERR .* disagree on is_global
        lid                | RETRY_EXC_ERR .* the switch has no route to LID 999
        qpn                | RETRY_EXC_ERR .* has no QP 0x7777
        peers-lid          | RETRY_EXC_ERR .* the dlid of QP 0x\\w+ is 999
        peers-qpn          | RETRY_EXC_ERR .* answers to its dest_qp_num 0x7777
        missing-attribute  | for Init to RTR .* lacks IBV_QP_MIN_RNR_TIMER
        skips-init         | cannot go from Reset to RTR
        port-zero          | port_num is 0
        sends-in-rtr       | ibv_post_send failed .* is in RTR
        no-reads           | max_rd_atomic is 0
        deep-queue         | ibv_create_qp failed .* max_send_wr is 1000000
        small-cq           | CQ \\d+ overran
        domain-in-use      | ibv_dealloc_pd failed with EBUSY
        ud-qkey            | has Q_Key 0x2222, and QP 0x\\w+ has 0x1111
        ud-no-room-for-grh | LOC_LEN_ERR .* 40 for a GRH
        ud-too-long        | it has 5000 bytes, and a message on a UD QP has at most 4096
        """)
    void failedCommandIsToldItsMistake(String mistake, String explanation) {
        Running run = stage.start(RUN + "mistakes " + mistake);
        assertEquals(1, run.status(), run::toString);
        assertTrue(Pattern.compile(explanation).matcher(run.errors()).find(), run::toString);
        assertEquals("", run.output());
    }

    @Test
    void correctProgramsGetNoExplanation() {
        stage.run("muslin up --detach -t star:4,adapters=2");
        stage.run(
                "muslin on node1 sh -c 'mistakes none && mistakes ud-none && ibv_devinfo -v && ibnetdiscover && perfquery 3'");
        for (String tool :
                List.of("ibv_rc_pingpong -c", "ibv_srq_pingpong", "ib_send_bw -F -n 2000", "ib_read_bw -F -n 200")) {
            stage.pair("node1", tool, PORT, "node2", tool + " node1");
        }
        String fabric = "fi_pingpong -p verbs -e msg -d muslin0 -S 4096 -I 50";
        stage.pair("node1", fabric, 47592, "node2", fabric + " node1");
        stage.run("muslin on node1 rping -s -C 5 & " + untilItWorks("muslin on node2 rping -c -a node1 -C 5 -V")
                + "; wait");
        stage.run("muslin mpirun -np 4 mpi-check");
        // Only the tries that came before the server listened were wrong.
        assertEquals("", stage.run("muslin why | grep -v 'nothing listens on port 7174' || true"));
    }

    static String untilItWorks(String command) {
        return "for try in $(seq 100); do sleep 0.2; " + command + " && break; [ $try -lt 100 ] || exit; done";
    }

    @Test
    void repeatsAreCountedAndHostsPicked() {
        stage.run("muslin up --detach -t star:2,adapters=2");
        stage.run("for i in 1 2 3; do muslin on node2 mistakes port-zero; done; muslin on node1 mistakes lid; true");
        JsonNode second = json("muslin why node2 --json").get("explanations");
        assertEquals(1, second.size());
        assertEquals(3, second.get(0).get("count").asInt());
        assertContains("switch1:1: drop (LID 1 to LID 999", stage.run("muslin why node1 --clear"));
        assertEquals("", stage.run("muslin why"));
        assertContains("the nearest names are node1", refusal("muslin why nod1"));
    }

    @Test
    void connectionToNoListenerIsExplained() {
        Running run = stage.start("muslin run -- rping -c -a node2 -C 1");
        assertNotEquals(0, run.status());
        assertContains("RDMA_CM_EVENT_REJECTED: nothing listens on port 7174", run.errors());
    }

    @Test
    void inspectShowsBothEndsOfAConnectionThatIsHeldUp() {
        stage.run("muslin up --detach && muslin fault delay node1 --opcode ack --by 60s");
        Running server = stage.serve("node1", "ib_write_bw -F -u 31 -t 8 -s 4096", PORT);
        Running client = stage.start("muslin on node2 ib_write_bw -F -u 31 -t 8 -s 4096 node1");
        Running.await(
                () -> json("muslin inspect node2 --json")
                                .at("/queue_pairs/0/sends")
                                .asInt(0)
                        == 8,
                client::toString);
        JsonNode host = json("muslin inspect node2 --json");
        JsonNode sender = host.at("/queue_pairs/0");
        JsonNode receiver = json("muslin inspect node1 --json").at("/queue_pairs/0");
        assertEquals(client.pid(), host.at("/processes/0/pid").asLong());
        assertEquals("RTS", sender.get("state").asString());
        assertEquals(receiver.get("qpn"), sender.at("/peer/qpn"));
        assertEquals(
                8, sender.get("next_psn").asInt() - sender.get("unacked_psn").asInt());
        assertEquals(sender.get("next_psn"), receiver.get("expected_psn"));
        assertEquals(sender.get("send_cq"), host.at("/completion_queues/0/handle"));
        assertEquals(8192, host.at("/regions/0/bytes").asInt());
        assertContains("LID 1 QP %#x".formatted(receiver.get("qpn").asInt()), stage.run("muslin inspect node2"));

        stage.run("muslin fault qp-error node2 --qpn " + sender.get("qpn"));
        assertNotEquals(0, client.status());
        server.kill();
        assertContains("IBV_EVENT_QP_FATAL: fault 2 (qp-error node2", stage.run("muslin why node2"));
    }
}
