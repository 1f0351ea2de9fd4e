package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** ibsim's commands, judged by the diagnostic tools. */
class ConsoleTest extends StageTest {
    @BeforeEach
    void start() {
        write("two.net", """
            Hca 1 "Hca1"
            [1] "Left"[1]
            Hca 1 "Hca2"
            [1] "Right"[1]
            Switch 4 "Left"
            [1] "Hca1"[1]
            [3] "Right"[3]
            Switch 4 "Right"
            [1] "Hca2"[1]
            [3] "Left"[3]
            """);
        stage.run("muslin up --detach -t two.net");
    }

    private String console(String script) {
        write("script", script + "\n");
        return stage.run("muslin console <script");
    }

    private boolean reaches(int lid) {
        return stage.start("muslin on Hca1 smpquery -t 20 nodedesc " + lid).status() == 0;
    }

    @Test
    @DisplayName("Link, Unlink, ReLink, Clear, Route and Dump")
    void cablesMoveAndRoutesFollow() {
        assertContains("[3] -> \"Right\"[3]\n[1] -> \"Hca2\"[1]\nTo node \"Hca2\" port 1 lid 2", console("Route 1 2"));
        console("Unlink \"Left\"[3]");
        assertFalse(reaches(2));
        assertContains("[4] -> \"Right\"[2]", console("Link \"Left\"[4] \"Right\"[2]\nWait 0.2\nroute 1 2"));
        assertTrue(reaches(2));
        console("Clear \"Hca2\"");
        assertEquals("0x0\n", stage.run("muslin on Hca2 cat /sys/class/infiniband/muslin0/ports/1/lid"));
        assertContains(
                "[3]\t\"Right\"[3]\t4xHDR ACTIVE",
                console("ReLink \"Hca2\"[1]\nReLink \"Left\"\nWait 0.2\nDump \"Left\""));
        assertEquals(4, json("muslin status --json").get("active_links").asInt());
    }

    @Test
    @DisplayName("Guid, Baselid, PerformanceSet and Error")
    void settingsShowInTheTools() {
        console("""
            Guid "Hca2" 0xfedcba9876543210
            Guid "Hca2"[1] 0x77
            Baselid "Hca2"[1] 40 2
            PerformanceSet "Right"[1] PortCounters.SymbolErrorCounter=12""");
        String info = stage.run("muslin on Hca1 smpquery nodeinfo 43");
        assertContains("0xfedcba9876543210", info);
        assertContains("0x0000000000000077", info);
        assertContains("SymbolErrorCounter:..............12", stage.run("muslin on Hca1 perfquery 4 1"));

        console("Error \"Right\" 100 16");
        assertFalse(reaches(4));
        assertTrue(reaches(40));
        stage.run("muslin on Hca1 smpquery nodeinfo 4");
        console("Error \"Right\" 0");
        assertTrue(reaches(4));
    }

    @Test
    void scriptsNestAndStopAtAMistake() {
        write("inner", "\uFEFF# a comment\r\n\r\nsim> unlink \"Hca1\"[1]\r\nUnlink \"Hca9\"\r\nUnlink \"Hca2\"\r\n");
        assertContains("-c:1: inner:4: nothing is called '\"Hca9\"'", refusal("muslin console -c '!inner'"));
        assertEquals(2, json("muslin status --json").get("links").asInt());
        write("loop", "!loop\n");
        assertContains("nested more than 16 deep", refusal("muslin console loop"));
        assertContains("standard input:1: the line has more than 4096", refusal("muslin console </dev/zero"));
        assertContains("the command is Link", refusal("muslin console -c 'Link \"Left\"[2]'"));
        assertContains("cabled to switch2:3 already", refusal("muslin console -c 'Link \"Left\"[3] \"Left\"[2]'"));
        assertContains("the nearest are Unlink", refusal("muslin console -c Unlnk"));
    }

    @Test
    void mistakeAtATerminalOnlyCostsItsLine() {
        assertContains(
                "dumped 4 nodes",
                stage.run("printf 'Nonsense\\nDump\\nQuit\\n' | script -qec 'muslin console' /dev/null"));
    }
}
