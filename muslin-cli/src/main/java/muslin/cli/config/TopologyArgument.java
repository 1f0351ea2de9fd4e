package muslin.cli.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;
import muslin.cluster.files.Draft;
import muslin.cluster.files.NetFile;
import muslin.cluster.files.OpaReport;
import muslin.text.UserFiles;

/** What {@code --topology} takes. */
public final class TopologyArgument {
    public static final String HELP = "A file (ibnetdiscover's output, an ibsim net file, opareport's XML or YAML), or "
            + TopologySpec.FORMS + ".";

    private static final int SHOWN_WARNINGS = 20;
    private static final Pattern YAML_KEY = Pattern.compile(
            "^[{\\s]{0,8}\"?(?:adapters|routers|switches|links)\"? *:(?: *$| *[\\[#])",
            Pattern.MULTILINE | Pattern.CASE_INSENSITIVE);

    /** How far into a file its first YAML key may be, if its name does not say that it is YAML. */
    private static final int YAML_HEAD = 1 << 16;

    private TopologyArgument() {}

    /** A relative path starts from the directory. Warnings go to standard error. */
    public static Topology resolve(String text, Path directory) {
        var shown = new ArrayList<String>();
        var count = new AtomicLong();
        Topology topology = resolve(text, directory, warning -> {
            if (count.incrementAndGet() <= SHOWN_WARNINGS) {
                shown.add(warning);
            }
        });
        shown.forEach(TopologyArgument::warn);
        if (count.get() > SHOWN_WARNINGS) {
            warn((count.get() - SHOWN_WARNINGS) + " more warnings, which 'muslin topology' shows");
        }
        return topology;
    }

    public static void warn(String warning) {
        System.err.println("muslin: " + warning);
    }

    public static Topology resolve(String text, Path directory, Consumer<String> warnings) {
        Path file = directory.resolve(text);
        boolean isFile = Files.exists(file) && !Files.isDirectory(file);
        if (!isFile && (TopologySpec.isSpec(text) || text.isBlank() || text.matches("[\\w-]+:[^/]*"))) {
            return TopologySpec.parse(text);
        }
        if (!Files.exists(file) && text.matches("[\\w-]+")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a topology or a file: give a file's path, or " + TopologySpec.FORMS);
        }
        String content = UserFiles.readText(file, Draft.MAX_BYTES);
        if (content.stripLeading().startsWith("<")) {
            return OpaReport.parse(file, content, warnings);
        }
        boolean isYaml = text.matches("(?i).*\\.ya?ml")
                || YAML_KEY.matcher(content)
                        .region(0, Math.min(content.length(), YAML_HEAD))
                        .find();
        return isYaml ? TopologyYaml.read(Yaml.parse(file, content), warnings) : NetFile.parse(file, content, warnings);
    }
}
