package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fabrics whose directories are on a small file system, in a mount namespace that ends with the script. */
class FullDiskTest extends StageTest {
    private static final String PRELUDE = """
            mount -t tmpfs -o size=2m,nr_inodes=600 none $MUSLIN_TMPDIR && cd $MUSLIN_TMPDIR || exit
            trap 'muslin down 2>/dev/null' EXIT
            # Each leaves room for so many pages or files.
            fill_pages() { head -c 2m /dev/zero >filler 2>/dev/null; truncate -s -$((4096 * $1)) filler; }
            fill_files() { touch filler{1..600} 2>/dev/null; for ((n = 1; n <= $1; n++)); do rm filler$n; done; }
            """;

    private String inSmallDisk(String script) {
        write("script", PRELUDE + script);
        return stage.run("unshare --map-current-user --keep-caps --mount bash script 2>&1");
    }

    /** The room runs out at the pid, at the hosts, at the directory, at the first socket, and at the last. */
    @ParameterizedTest
    @CsvSource({"pages, 0 2", "files, 0 2 11"})
    void aStartThatFailsSaysWhyAndLeavesNothing(String unit, String rooms) {
        String output = inSmallDisk("""
                for room in %s; do
                    fill_%s $room
                    muslin up --detach && muslin down
                    rm filler*; ls
                done
                muslin run -- ibstat -l
                """.formatted(rooms, unit));
        assertTrue(output.matches("(muslin: .*No space left on device\n)+muslin0\n"), output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pages", "files"})
    void aFabricOutlastsAFullDiskAndCanBeStoppedOnOne(String unit) {
        String output = inSmallDisk("""
                muslin up --detach >/dev/null
                fill_%s 3
                muslin on node2 ibv_devinfo >/dev/null 2>&1 || echo refused
                muslin why | grep -o 'No space left on device' | uniq
                rm filler*
                muslin on node2 ibv_devinfo | grep -o PORT_ACTIVE
                sent=/sys/class/infiniband/muslin0/ports/1/counters/port_xmit_packets
                muslin on node2 smpquery nodedesc 1 >/dev/null
                fill_%1$s 0
                muslin on node2 cat $sent 2>/dev/null || echo no stale count
                muslin down; rm filler*; ls
                """.formatted(unit));
        assertEquals("refused\nNo space left on device\nPORT_ACTIVE\nno stale count\n", output);
    }
}
