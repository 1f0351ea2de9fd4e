package muslin.cli.manager;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import muslin.cluster.ClusterOptions;
import org.jspecify.annotations.Nullable;

/** A real subnet manager: what it needs, and how it is told to keep to a directory of its own. */
public interface ManagerProgram {
    static List<ManagerProgram> all() {
        return List.of(new OpenSmProgram(), new OpaFmProgram());
    }

    /** As users name it, and as Debian names its package. */
    String name();

    Path executable();

    /** Refuses a fabric that the program cannot manage. */
    void check(ClusterOptions options);

    /** Writes the private configuration, which starts from the user's if there is one. Returns the program's arguments. */
    List<String> configure(Path home, Path log, @Nullable Path usersConfig, ClusterOptions options) throws IOException;

    /** What the log says when the program has become ready for queries. */
    String readyText();

    /** A command that succeeds once a later service is up. It is first tried so long after the log has had the text. */
    record Probe(String text, Duration delay, List<String> command) {}

    /** For the stock configuration. */
    default Optional<Probe> probe(ClusterOptions options) {
        return Optional.empty();
    }
}
