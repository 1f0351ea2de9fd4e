package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting and ending fabrics, in good order and otherwise. Each test must leave no process and no file. */
class LifecycleTest {
    private Stage stage;

    @BeforeEach
    void setStage() throws IOException {
        stage = new Stage();
    }

    @AfterEach
    void nothingIsLeft() {
        try {
            assertEquals(List.of(), stage.leftFiles());
            assertEquals(
                    List.of(),
                    stage.leftProcesses().stream().map(ProcessHandle::info).toList());
        } finally {
            stage.close();
        }
    }

    @Test
    void runsAServerAndAClient() {
        String output = stage.run("muslin run -- sh -c 'ib_write_bw & sleep 1; muslin on node2 ib_write_bw node1"
                + " && cat /sys/class/infiniband/muslin0/ports/1/counters/port_rcv_packets'");

        assertTrue(output.contains("\n" + 5000 * 16 + "\n"), output);
    }

    @Test
    void runPassesOnArgumentsDescriptorsAndStatus() {
        Running run = stage.start("""
                echo in | muslin run --on node3 sh -c 'cat; cat <&5; hostname; printf %s "$1$2$3" | od -An -tx1; exit 7' \\
                    sh $'\\xff' @x '' 5<<<five
                """);

        assertEquals(7, run.status());
        assertEquals("in\nfive\nnode3\n ff 40 78\n", run.output());
        assertEquals("", run.errors());
    }

    @Test
    void runPassesOnNothingOfTheJvms() {
        String probe = "sh -c 'ulimit -n; ls /proc/$$/fd' <&- 6>&1";

        assertEquals(stage.run("ulimit -Sn 777; " + probe), stage.run("ulimit -Sn 777; muslin run -- " + probe));
    }

    @Test
    void aSanitizedProgramRuns() {
        stage.run("echo 'int main(void) { return 0; }' | gcc -fsanitize=address -x c -o sanitized -");

        assertEquals(0, stage.start("muslin run -- ./sanitized").status());
    }

    @Test
    void runEndsWhatItsCommandLeftBehind() {
        Running run = stage.start(
                "muslin run -- sh -c 'ib_send_bw & (setsid sleep 999 &); trap \"\" TERM; sleep 999 & kill -9 $$'");

        assertEquals(128 + 9, run.status());
    }

    @ParameterizedTest
    @CsvSource({
        "run -- sh -c 'ib_write_bw & echo is up; sleep 999', INT, 130",
        "run -- sh -c 'echo is up; sleep 999', TERM, 143",
        "up, INT, 130"
    })
    void aSignalEndsEverything(String arguments, String signal, int status) {
        Running muslin = stage.start("exec setsid muslin " + arguments);
        muslin.awaitOutput("is up");

        // Ctrl-C goes to the whole group.
        stage.run("kill -" + signal + " -- " + (signal.equals("INT") ? "-" : "") + muslin.pid());

        assertEquals(status, muslin.status());
    }

    @ParameterizedTest
    @ValueSource(strings = {"muslin down", "kill -9 $(cat $MUSLIN_TMPDIR/*/pid)"})
    void programsOutliveTheirFabricWithErrors(String ending) {
        stage.compile("verbs-check", "-libverbs", "-lpthread");
        stage.run("muslin up --detach");
        Running waiting = stage.start("muslin on node3 verbs-check fatal");
        Running server = stage.serve("node1", "verbs-check stream-write 18515", 18515);
        Running client = stage.start("muslin on node2 verbs-check stream-write 18515 node1");
        waiting.awaitOutput("waiting");
        client.awaitOutput("streaming");

        stage.run(ending);

        assertTrue(waiting.succeed().contains("fatal event"));
        // Which of the two comes first depends on whether requests were outstanding at that moment.
        assertTrue(
                Pattern.compile("status WR_FLUSH_ERR|post failed")
                        .matcher(client.succeed())
                        .find(),
                client.toString());
        server.succeed();
        Running.await(() -> stage.leftProcesses().isEmpty(), () -> "the undertaker");
    }

    @Test
    void theRemainsOfAFabricDoNotStopTheNext() {
        stage.run("muslin up --detach");
        List<ProcessHandle> fabric = stage.leftProcesses();
        stage.run("kill -STOP "
                + fabric.stream().map(process -> "" + process.pid()).collect(Collectors.joining(" ")));
        fabric.forEach(ProcessHandle::destroyForcibly);
        Running.await(() -> stage.leftProcesses().isEmpty(), fabric::toString);
        assertEquals(1, stage.leftFiles().size());

        assertEquals("node2\n", stage.run("muslin up --detach >/dev/null && muslin on node2 hostname && muslin down"));
    }

    @Test
    void theNextFabricWaitsWhileRemainsAreRemoved() {
        Running remover = stage.start("""
                mkdir -m 700 $MUSLIN_TMPDIR/muslin-$EUID-default && cd $_ && sh -c 'echo $$' >pid
                python3 -uc 'import fcntl, time; fcntl.lockf(pid := open("pid", "a"), fcntl.LOCK_EX); print("locked"); time.sleep(2)'
                """);
        remover.awaitOutput("locked");
        assertEquals("node2\n", stage.run("muslin up --detach >/dev/null && muslin on node2 hostname && muslin down"));
        remover.succeed();
    }

    @Test
    void fabricsArePickedByName() {
        stage.run("muslin up --detach --name a -t star:2");
        assertTrue(stage.run("muslin on node2 muslin status --json")
                .contains("\"adapters\":2,\"links\":2,\"active_links\":2"));
        stage.run("MUSLIN_FABRIC=b muslin up -d -t star:3 --link-speed 100G --device-name mlx5_0");

        Running again = stage.start("muslin up --detach --name a");
        Running ambiguous = stage.start("muslin on node1 true");

        assertEquals(2, again.status());
        assertEquals("muslin: a fabric named 'a' is already running\n", again.errors());
        assertEquals(125, ambiguous.status());
        assertEquals("muslin: several fabrics are running; pick one with --name: a, b\n", ambiguous.errors());
        assertEquals(
                "100 Gb/sec (4X EDR)\n",
                stage.run("muslin on --name b node3 cat /sys/class/infiniband/mlx5_0/ports/1/rate"));
        stage.run("muslin down --name a && muslin down");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run -t ring:4 -- true | 125 | --topology: 'ring:4' is not a topology",
                "run -t fat-tree:radix=64,levels=3 -- true | 125 | only 49151 LIDs",
                "run --on node9 -- true | 125 | node1 to node4",
                "run --on switch1 -- true | 125 | is a switch",
                "run | 125 | CMD",
                "run -- no-such-program | 127 | no-such-program: command not found",
                "run -- muslin on node9 true | 125 | node1 to node4",
                "run -- muslin on node2 | 125 | CMD",
                "run -- muslin counters node1:2 | 2 | no port 2",
                "run -- muslin down | 2 | private",
                "up --detach --link-speed fast | 2 | --link-speed: 'fast'",
                "up --device-name ../x | 2 | --device-name: '../x'",
                "up --name a/b | 2 | --name: 'a/b'",
                "up --topolgy star:2 | 2 | --topology",
                "status | 2 | no fabric is running",
                "on node1 true | 125 | no fabric is running",
                "statsu | 2 | status"
            })
    void badInputIsRefusedWithItsCause(String arguments, int status, String cause) {
        Running refused = stage.start("muslin " + arguments);

        assertEquals(status, refused.status(), refused.toString());
        assertTrue(refused.errors().startsWith("muslin: ") && refused.errors().contains(cause), refused.toString());
        assertEquals("", refused.output());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "demo", "run", "up", "down", "on", "mpirun", "status", "counters"})
    void everyCommandHasHelp(String command) {
        assertTrue(stage.run("muslin " + command + " --help").startsWith("Usage: muslin " + command));
    }

    @Test
    void openSmThatOutlivesTheFabricDoesNotFloodItsLog() {
        String failures = stage.run("""
        muslin up --detach --sm none >/dev/null
        muslin on node1 opensm -d2 -f outliving.log >/dev/null &
        until grep -qs 'SUBNET UP' outliving.log; do sleep 0.1; done
        muslin down
        until grep -q 'recv error' outliving.log; do sleep 0.1; done
        sleep 0.5; kill -KILL $!; grep -c 'recv error' outliving.log
        """);
        assertTrue(Integer.parseInt(failures.strip()) < 1000, failures);
    }

    @Test
    void helpIsACommandToo() {
        assertTrue(stage.run("muslin help run").startsWith("Usage: muslin run"));
    }

    @ParameterizedTest
    @CsvSource({"demo, ib_write_lat", "demo --built-in, arrived intact"})
    void theDemoShowsTrafficAndItsCounters(String arguments, String traffic) {
        String output = stage.run("muslin " + arguments);

        assertTrue(output.contains(traffic), output);
        assertTrue(
                Pattern.compile("node16:1 +switch8:2 +\\d{6,} ").matcher(output).find(), output);
    }
}
