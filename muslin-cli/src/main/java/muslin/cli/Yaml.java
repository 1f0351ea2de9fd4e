package muslin.cli;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import muslin.cluster.files.Line;
import muslin.text.Nearest;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A value in a YAML file. Whatever is wrong with it is refused with the file and the line. */
final class Yaml {
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_DEPTH = 32;
    private static final Pattern NO_BREAK_LAYOUT = Pattern.compile("(?m)(?<=^|[:, \u00A0-])\u00A0");

    /** The entries of a mapping, under the keys as the reader spells them. */
    record Mapping(Yaml whole, Map<String, Yaml> entries) {

        @Nullable
        Yaml get(String key) {
            return entries.get(key);
        }

        Yaml require(String key) {
            Yaml value = get(key);
            if (value == null) {
                throw whole.mistake("'" + key + "' is missing");
            }
            return value;
        }

        <T extends @Nullable Object> T get(String key, Function<String, T> parser, T absent) {
            Yaml value = get(key);
            return value == null ? absent : value.as(parser);
        }

        void ifPresent(String key, Consumer<Yaml> action) {
            Yaml value = get(key);
            if (value != null) {
                action.accept(value);
            }
        }

        List<Yaml> list(String key) {
            Yaml value = get(key);
            return value == null ? List.of() : value.list();
        }
    }

    private final Path file;
    /** Null in a file that has only comments. */
    private final @Nullable Node node;

    private Yaml(Path file, @Nullable Node node) {
        this.file = file;
        this.node = node;
    }

    static Yaml read(Path file) {
        return parse(file, UserFiles.readText(file, MAX_BYTES));
    }

    static Yaml parse(Path file, String typed) {
        // Text copied from a web page has no-break spaces.
        String text = NO_BREAK_LAYOUT.matcher(typed).replaceAll(" ");
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(MAX_BYTES)
                .setBufferSize(1 << 16)
                .build();
        try {
            checkDepth(file, new Parse(settings).parseString(text));
            return new Yaml(file, new Compose(settings).composeString(text).orElse(null));
        } catch (MarkedYamlEngineException broken) {
            throw mistake(file, broken.getProblemMark(), "this is not YAML: " + broken.getProblem());
        } catch (YamlEngineException broken) {
            throw new IllegalArgumentException(file + ": this is not YAML: " + broken.getMessage(), broken);
        }
    }

    /** The library's composer recurses without a limit. */
    private static void checkDepth(Path file, Iterable<Event> events) {
        int depth = 0;
        for (Event event : events) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw mistake(file, event.getStartMark(), "values are nested more than " + MAX_DEPTH + " deep");
            }
        }
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    /** Only these keys may occur, in any letter case and with - or _. */
    Mapping mapping(String... keys) {
        var entries = new LinkedHashMap<String, Yaml>();
        var seen = new HashSet<String>();
        if (!isBlank() && !isMapping()) {
            throw mistake("expected 'key: value' entries, with keys from " + String.join(", ", keys));
        }
        for (NodeTuple entry : node instanceof MappingNode mapping ? mapping.getValue() : List.<NodeTuple>of()) {
            var key = new Yaml(file, entry.getKeyNode());
            String name = key.as(text -> Nearest.choice("a key here", text, List.of(keys), same -> same));
            if (!seen.add(name)) {
                throw key.mistake("'" + name + "' is given twice");
            }
            entries.put(name, new Yaml(file, entry.getValueNode()));
        }
        return new Mapping(this, entries);
    }

    /** A lone value is a list of one. */
    List<Yaml> list() {
        return node instanceof SequenceNode items
                ? items.getValue().stream().map(item -> new Yaml(file, item)).toList()
                : isBlank() ? List.of() : List.of(this);
    }

    private boolean isBlank() {
        return node == null
                || (node instanceof ScalarNode scalar
                        && scalar.isPlain()
                        && scalar.getValue().isEmpty());
    }

    String text() {
        if (!isBlank() && node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw mistake(isBlank() ? "the value is missing" : "expected a single value");
    }

    <T extends @Nullable Object> T as(Function<String, T> parser) {
        String text = text();
        return blamed(() -> parser.apply(text));
    }

    /** Gives this value's place to the {@link IllegalArgumentException} that the step may throw. */
    <T extends @Nullable Object> T blamed(Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException wrong) {
            String message = String.valueOf(wrong.getMessage());
            throw message.startsWith(file + ":") ? wrong : mistake(message);
        }
    }

    /** What this file's relative paths start from. */
    Path directory() {
        return Objects.requireNonNullElse(file.getParent(), Path.of(""));
    }

    Line line() {
        return line(file, node == null ? Optional.empty() : node.getStartMark());
    }

    private static Line line(Path file, Optional<Mark> mark) {
        return new Line(file, mark.map(Mark::getLine).orElse(0) + 1);
    }

    IllegalArgumentException mistake(String message) {
        return line().mistake(message);
    }

    private static IllegalArgumentException mistake(Path file, Optional<Mark> mark, String message) {
        return line(file, mark).mistake(message);
    }
}
