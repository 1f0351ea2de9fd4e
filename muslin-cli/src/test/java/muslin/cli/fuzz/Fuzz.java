package muslin.cli.fuzz;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import muslin.cli.simulate.FileTargets;

/** What {@code scripts/fuzz} runs: Jazzer's entry points, and a writer of seeds. */
public final class Fuzz {
    static final Map<String, Supplier<Target>> TARGETS = new TreeMap<>(Map.of(
            "uverbs", VerbsTargets::commands,
            "rings", VerbsTargets::rings,
            "packets", VerbsTargets::packets,
            "frames", FrameTarget::new,
            "umad", MadTargets::umad,
            "mads", MadTargets::agents,
            "rdma-cm", CmTarget::new,
            "topology", FileTargets::topology,
            "scenario", FileTargets::scenario,
            "matrix", FileTargets::matrix));

    private static Target chosen;

    private Fuzz() {}

    /** Without arguments, lists the targets. With a target and a directory, writes its seeds there. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            TARGETS.keySet().forEach(System.out::println);
            return;
        }
        int number = 0;
        for (byte[] seed : TARGETS.get(arguments[0]).get().seeds()) {
            Files.write(Path.of(arguments[1], "seed-" + ++number), seed);
        }
    }

    public static void fuzzerInitialize(String[] arguments) {
        chosen = TARGETS.get(arguments[0]).get();
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        chosen.run(input);
    }
}
