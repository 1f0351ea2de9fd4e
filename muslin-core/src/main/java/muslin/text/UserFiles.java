package muslin.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Files that users name. A failure is an {@link IllegalArgumentException} with the path and the cause. */
public final class UserFiles {
    private static final int LISTED_NEIGHBOURS = 10_000;

    private UserFiles() {}

    /** The text of a file or a pipe, which is UTF-8, without its byte-order mark. */
    public static String readText(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new IllegalArgumentException(file + ": it is larger than " + (maxBytes >> 20) + " MiB");
            }
            String text = new String(bytes, UTF_8);
            if (text.indexOf(0) >= 0) {
                throw new IllegalArgumentException(file + ": this is not UTF-8 text; save it as UTF-8, uncompressed");
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (NoSuchFileException missing) {
            throw new IllegalArgumentException(file + ": no such file" + neighbours(file), missing);
        } catch (IOException failure) {
            throw new IllegalArgumentException(file + ": cannot read it: " + cause(failure), failure);
        }
    }

    /** Creates the file, or empties it. */
    public static OutputStream create(Path file) {
        try {
            return Files.newOutputStream(file);
        } catch (IOException failure) {
            throw new IllegalArgumentException(file + ": cannot write it: " + cause(failure), failure);
        }
    }

    private static String cause(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "its directory does not exist";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other -> String.valueOf(other.getReason()).toLowerCase(Locale.ROOT);
            default -> String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
        };
    }

    private static String neighbours(Path file) {
        try (Stream<Path> entries = Files.list(Objects.requireNonNullElse(file.getParent(), Path.of(".")))) {
            String nearest = Nearest.to(
                    String.valueOf(file.getFileName()),
                    entries.limit(LISTED_NEIGHBOURS)
                            .map(entry -> String.valueOf(entry.getFileName()))
                            .sorted()
                            .toList());
            return nearest.isEmpty() ? "" : "; the nearest are " + nearest;
        } catch (IOException | UncheckedIOException unlisted) {
            return "";
        }
    }
}
