package muslin.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import muslin.api.Muslin;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the examples of docs/java.md. A program must print the block of text that follows it. */
class ManualTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("```java\n(.*?)```\n(?:\n```text\n(.*?)```)?", Pattern.DOTALL);

    @TempDir
    Path directory;

    private record Outcome(int status, String output) {}

    @TestFactory
    Stream<DynamicTest> examples() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("muslin.checkout"), "docs/java.md"));
        List<MatchResult> examples = EXAMPLE.matcher(manual).results().toList();
        assertFalse(examples.isEmpty());
        return examples.stream()
                .map(example -> DynamicTest.dynamicTest(
                        "line " + manual.substring(0, example.start(1)).lines().count(), () -> run(example)));
    }

    private void run(MatchResult example) throws Exception {
        if (example.group(1).contains("@Test")) {
            runTests(example.group(1));
        } else {
            assertNotNull(example.group(2), "the program's output must follow it");
            assertEquals(new Outcome(0, example.group(2)), launch(example.group(1)));
        }
    }

    @Test
    void theModuleHidesAllButTheApi() throws Exception {
        Outcome outcome = launch("void main() { new muslin.engine.Engine(); }");
        assertTrue(outcome.output().contains("does not export it"), outcome::output);
    }

    /** On the module path, so that an example can use nothing internal. In virtual time it may call no native code. */
    private Outcome launch(String source) throws Exception {
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--module-path=" + locationOf(Muslin.class) + File.pathSeparator + locationOf(Nullable.class),
                        "--add-modules=muslin",
                        source.contains(".live()") ? "--enable-native-access=muslin" : "--illegal-native-access=deny",
                        Files.writeString(directory.resolve("Example.java"), source)
                                .toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(java.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(java.waitFor(), output);
    }

    private static Path locationOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private void runTests(String source) throws Exception {
        String name = source.replaceFirst("(?s).*?\nclass (\\w+).*", "$1");
        Path file = Files.writeString(directory.resolve(name + ".java"), source);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()));
        try (var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
            TestExecutionSummary summary = Runs.of(selectClass(loader.loadClass(name)), Map.of());
            if (!summary.getFailures().isEmpty()) {
                throw new AssertionError(summary.getFailures().getFirst().getException());
            }
            assertTrue(summary.getTestsSucceededCount() > 0);
        }
    }
}
