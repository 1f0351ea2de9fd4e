package muslin.cli.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Findings that {@code scripts/compatibility} turns into a page. */
public final class Results {
    private static final Path DIRECTORY = Stage.CHECKOUT.resolve("muslin-cli/target/compatibility");

    private Results() {}

    public static void save(String name, String text) {
        try {
            Files.writeString(Files.createDirectories(DIRECTORY).resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
