package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import muslin.cli.harness.Dialogue;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever a program on node1 does wrong, verified traffic goes on there and elsewhere, and new programs can start. */
class IsolationTest extends StageTest {
    /** Low, so that a program can reach it under its own limit. */
    private static final int FABRICS_DESCRIPTORS = 1024;

    private List<Dialogue> bystanders = List.of();
    private long fabric;

    @BeforeAll
    void compile() {
        stage.compile("verbs-check", "-libverbs", "-lpthread");
        stage.compile("raw-commands", "-libverbs");
        stage.compile("cm-connections", "-lrdmacm", "-libverbs");
    }

    @BeforeEach
    void startFabric() {
        stage.run("ulimit -n " + FABRICS_DESCRIPTORS + "; muslin up --detach");
        fabric = json("muslin status --json").get("pid").asLong();
    }

    private void startBystanders() {
        bystanders = List.of(
                new Dialogue(stage, "mixed", PORT, "node1", "node2", 1),
                new Dialogue(stage, "mixed", PORT, "node3", "node4", 2));
        Dialogue.awaitReports(bystanders, 1);
    }

    @AfterEach
    void killPrograms() {
        stage.killStarted();
    }

    @Test
    void scribblingUnmappingAndDeafProgramsHarmNobody() {
        startBystanders();
        var vandals = Stream.of("rings", "mailbox", "unmap", "deaf")
                .map(vice -> stage.start("muslin on node1 raw-commands " + vice))
                .toList();
        vandals.forEach(vandal -> vandal.awaitOutput("misbehaving"));
        othersAreUnharmed();

        // Noise must not have taken hold of another program's files, and so kept its QPs alive.
        BooleanSupplier node2IsEmpty =
                () -> json("muslin inspect node2 --json").findValues("pid").isEmpty();
        assertFalse(node2IsEmpty.getAsBoolean());
        bystanders.forEach(Dialogue::kill);
        Running.await(node2IsEmpty, () -> "the end of the bystander's objects");
        vandals.forEach(vandal -> assertTrue(vandal.isRunning(), vandal::toString));
        vandals.forEach(Running::kill);
        awaitEmptyFabric();
    }

    @Test
    void programsThatLeakStarveNobody() {
        for (String kinds : List.of("pd port channel", "device")) {
            Running hoarder = stage.start("ulimit -Sn hard; exec muslin on node1 raw-commands hoard " + kinds);
            hoarder.awaitOutput(kinds.replaceAll(".* ", "") + ": ENFILE");
            assertTrue(
                    kinds.equals("device")
                            || hoarder.output().matches("(?s)pd: ENOMEM after 6.*port: EADDRNOTAVAIL after 24000.*"),
                    hoarder::toString);
        }
        startBystanders();
        othersAreUnharmed();
        stage.killStarted();
        awaitEmptyFabric();
    }

    @Test
    void stoppedProgramsHoldUpNobody() {
        startBystanders();
        var sleeper = new Dialogue(stage, "mixed", PORT + 2, "node1", "node2", 4);
        Running caller = stage.start("muslin on node1 raw-commands unmap");
        caller.awaitOutput("misbehaving");
        Dialogue.awaitReports(List.of(sleeper), 1);
        String pids = caller.pid() + " " + sleeper.sides().getFirst().pid() + " "
                + sleeper.sides().getLast().pid();
        for (int round = 0; round < 3; round++) {
            stage.run("kill -STOP " + pids);
            Dialogue.awaitReports(bystanders, 2);
            stage.run("kill -CONT " + pids);
            Dialogue.awaitReports(List.of(sleeper), 1);
        }

        // While the fabric stands still, they get as far as a call, a doorbell or a completion, and are stopped there.
        stage.run("kill -STOP %d; sleep 0.1; kill -STOP %s; kill -CONT %1$d".formatted(fabric, pids));
        othersAreUnharmed();
        stage.run("kill -CONT " + pids);
        Dialogue.awaitReports(List.of(sleeper), 2);
        assertEquals(0, sleeper.breaks(), sleeper::toString);
        assertTrue(caller.isRunning(), caller::toString);
    }

    private void othersAreUnharmed() {
        long before = counter("node1", "counters/port_xmit_data");
        var all = new ArrayList<>(bystanders);
        all.add(new Dialogue(stage, "mixed", PORT + 1, "node1", "node3", 3));
        Running server = stage.start("muslin on node4 cm-connections 20 " + PORT);
        server.awaitOutput("listening");
        stage.run("muslin on node1 cm-connections 20 " + PORT + " node4");
        server.succeed();
        Dialogue.awaitReports(all, 2);
        all.forEach(dialogue -> assertEquals(0, dialogue.breaks(), dialogue::toString));
        assertTrue(counter("node1", "counters/port_xmit_data") > before);
        all.getLast().kill();
    }

    private void awaitEmptyFabric() {
        Running.await(() -> json("muslin status --json").get("open_files").asInt() == 0, () -> "an empty fabric");
    }
}
