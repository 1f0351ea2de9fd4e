package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.Test;

class InstallationTest extends StageTest {
    @Test
    void theVersionIsThePoms() throws IOException {
        String version =
                Files.readString(Stage.CHECKOUT.resolve("pom.xml")).replaceFirst("(?s).*?<version>(.*?)<.*", "$1");
        assertEquals("muslin " + version + "\n", stage.run("muslin --version"));
    }

    @Test
    void aCopyRunsFromAPathWithASpace() {
        assertEquals(
                "node1\n",
                stage.run("mkdir 'a b' && cp -a ../{muslin,scripts,target} 'a b' && 'a b/muslin' run -- hostname"));
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        assertEquals("doctor\n--topology\n", stage.run("""
                source <(muslin completion)
                offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*; _complete_muslin; echo "${COMPREPLY[@]}"; }
                offer muslin doc; offer muslin up --topo"""));
    }

    @Test
    void theDoctorMovesDataAndLeavesNothing() {
        assertContains("ok    transfer", stage.run("muslin doctor"));
        assertEquals(List.of(), stage.leftFiles());
    }

    @Test
    void theDoctorSaysHowToMend() {
        Running doctor = stage.start("ulimit -n 512 -f 1000000; MUSLIN_TMPDIR=/usr muslin doctor");
        assertEquals(1, doctor.status(), doctor::toString);
        for (String phrase : List.of(
                "warn  open files",
                "only 512",
                "to mend: ulimit -f unlimited",
                "fail  fabric",
                "to mend: set MUSLIN_TMPDIR")) {
            assertContains(phrase, doctor.output());
        }
    }
}
