package muslin.cli.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Reads a capture through tshark. */
public final class Tshark {
    /** Its guesses at what a payload is would call a test's bytes malformed. */
    public static final String COMMAND = "tshark -n"
            + Stream.of(
                            "smc",
                            "smb_direct",
                            "rpcordma",
                            "nvme-rdma",
                            "lnet",
                            "iser",
                            "ethertype",
                            "infiniband.eoib",
                            "infiniband_sdp",
                            "fcoib")
                    .map(guess -> " --disable-protocol " + guess)
                    .collect(joining());

    private Tshark() {}

    /** A row for each packet, with the fields in the given order. A field that a packet lacks is empty. */
    public static List<List<String>> fields(Stage stage, String file, String... names) {
        return stage.run(COMMAND + " -r " + file + " -T fields -E occurrence=f -e " + String.join(" -e ", names))
                .lines()
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
    }
}
