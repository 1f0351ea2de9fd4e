package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** {@code muslin sm} and {@code --sm}. */
class SmCommandTest extends StageTest {
    @Test
    @DisplayName("muslin run --sm opensm")
    void openSmStartsWithTheFabricAndKeepsToItsDirectory() {
        String output = stage.run(
                "muslin run --sm opensm --on node2 -- sh -c 'sminfo; saquery -p | grep -c PathRecord; ls $MUSLIN_DIRECTORY/opensm'");
        assertContains("sm guid 0x24d550000000011", output);
        assertContains("\n25\n", output);
        assertContains("guid2lid", output);
        assertEquals(List.of(), stage.leftProcesses());
        assertEquals("mine\n", stage.run("OSM_TMP_DIR=mine muslin run -- muslin on node2 printenv OSM_TMP_DIR"));
    }

    @Test
    void aPlainOpenSmLogsOnItsOwnHost() {
        assertContains(
                "SUBNET UP",
                stage.run("muslin run --sm none -- sh -c 'opensm -o >/dev/null && cat /var/log/opensm.log'"));
    }

    @Test
    void openSmTakesOverFromTheBuiltInManagerAndDiesWithTheFabric() {
        Running fabric = stage.start("exec muslin up");
        fabric.awaitOutput("is up");
        write("own.conf", "sm_priority 7\r\n");
        assertContains("opensm runs on node3", stage.run("muslin sm opensm --on node3 --config own.conf -- --lmc 1"));
        assertContains("priority 7 state 3 SMINFO_MASTER", stage.run("muslin on node1 sminfo"));
        assertEquals(1, stage.sysfs("node2", "lid_mask_count"));
        assertContains("already runs on node3", refusal("muslin sm opensm --on node3"));
        assertContains("--kind omni-path", refusal("muslin sm opa-fm"));
        assertContains("absent.conf: no such file", refusal("muslin sm opensm --config absent.conf"));
        fabric.kill();
        Running.await(() -> stage.leftProcesses().isEmpty(), () -> "the end of " + stage.leftProcesses());
    }

    @Test
    void whatCannotWorkIsRefusedAtOnce() {
        assertContains("opensm manages InfiniBand", refusal("muslin up --kind omni-path --sm opensm"));
        assertContains("more than 64 ports", refusal("muslin up --kind omni-path --sm opa-fm -t star:65"));
    }

    @Test
    @DisplayName("opa-fm with virtual fabrics on two lanes, and congestion control")
    void opaFmTakesTheUsersConfiguration() {
        stage.run("""
                python3 - <<'END'
                import xml.etree.ElementTree as xml
                config = xml.parse('/etc/opa-fm/opafm.xml')
                config.find('Common/Shared/SubnetSize').text = '64'
                config.find('Common/Sm/CongestionControl/Enable').text = '1'
                config.find("Common/VirtualFabrics/VirtualFabric[Name='Networking']/Enable").text = '1'
                config.write('own.xml')
                END
                muslin up --detach --kind omni-path && muslin sm opa-fm --config own.xml
                """);
        assertEquals("", stage.run("grep -i error $MUSLIN_TMPDIR/*/sm/node1/log; true"));
        for (int sl = 0; sl < 2; sl++) {
            stage.run("muslin traffic incast --size 4MiB --to node4 --sl " + sl);
            assertTrue(counter("node2", "lanes/" + sl + "/port_xmit_data") > (4 << 20) / 8);
            assertTrue(counter("node2", "lanes/" + sl + "/port_rcv_becn") > 0);
        }
        String query = "muslin on node2 opasmaquery -o %s | tr -s ' \\n' ' '";
        assertContains("SL: 1 CCT Increase: 5 CCT Timer: 10", stage.run(query.formatted("hficongset")));
        assertContains("Max CCTI: 127", stage.run(query.formatted("hficongcon")));
        assertContains("Remote QP", stage.run(query.formatted("hficonglog")));
        assertContains("Victim Mask | 1 2 3 4", stage.run(query.formatted("swcongset 1")));
    }
}
