package muslin.cli.fuzz;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays what the fuzzer starts from, and an input for each kind of fault that it has found. */
class FuzzTest {
    private static final Path KEPT = Path.of(System.getProperty("muslin.checkout"), "muslin-cli/src/test/fuzz");

    static Set<String> targets() {
        return Fuzz.TARGETS.keySet();
    }

    static List<Path> keptInputs() throws IOException {
        try (Stream<Path> files = Files.walk(KEPT)) {
            return files.filter(Files::isRegularFile)
                    .map(KEPT::relativize)
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("targets")
    void seedsAreAccepted(String name) throws Exception {
        Target target = Fuzz.TARGETS.get(name).get();
        List<byte[]> seeds = target.seeds();
        assertFalse(seeds.isEmpty());
        for (int i = 0; i < seeds.size(); i += Math.ceilDiv(seeds.size(), 40)) {
            assertTrue(target.run(seeds.get(i)), "seed-" + (i + 1));
        }
    }

    @ParameterizedTest
    @MethodSource("keptInputs")
    void keptInputCausesNoFault(Path input) throws Exception {
        Fuzz.TARGETS.get(input.getName(0).toString()).get().run(Files.readAllBytes(KEPT.resolve(input)));
    }
}
