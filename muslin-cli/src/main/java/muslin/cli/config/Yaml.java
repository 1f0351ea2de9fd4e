package muslin.cli.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import muslin.cluster.files.Line;
import muslin.text.Nearest;
import muslin.text.Numbers;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A value in a YAML file. Whatever is wrong with it is refused with the file and the line. */
public final class Yaml {
    private static final int MAX_BYTES = 64 << 20;

    private static final Pattern NO_BREAK_LAYOUT = Pattern.compile("(?m)(?<=^|[:, \u00A0-])\u00A0");
    private static final int MAX_LABEL = 500;

    /** The entries of a mapping, under the keys as the reader spells them. */
    public record Mapping(Yaml whole, Map<String, Yaml> entries) {

        @Nullable
        public Yaml get(String key) {
            return entries.get(key);
        }

        public Yaml require(String key) {
            Yaml value = get(key);
            if (value == null) {
                throw whole.mistake("'" + key + "' is missing");
            }
            return value;
        }

        public <T extends @Nullable Object> T get(String key, Function<String, T> parser, T absent) {
            Yaml value = get(key);
            return value == null ? absent : value.as(parser);
        }

        public void ifPresent(String key, Consumer<Yaml> action) {
            Yaml value = get(key);
            if (value != null) {
                action.accept(value);
            }
        }

        public List<Yaml> list(String key) {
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

    public static Yaml read(Path file) {
        return parse(file, UserFiles.readText(file, MAX_BYTES));
    }

    public static Yaml parse(Path file, String typed) {
        if (typed.length() > MAX_BYTES) {
            throw new IllegalArgumentException(file + ": it is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        // Text copied from a web page has no-break spaces.
        String text = NO_BREAK_LAYOUT.matcher(typed).replaceAll(" ");
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(MAX_BYTES)
                .setBufferSize(1 << 16)
                .setMaxAliasesForCollections(YamlBounds.MAX_VALUES)
                .build();
        try {
            checkBounds(file, new Parse(settings).parseString(text));
            return new Yaml(file, new Compose(settings).composeString(text).orElse(null));
        } catch (MarkedYamlEngineException broken) {
            throw mistake(file, broken.getProblemMark(), "this is not YAML: " + broken.getProblem());
        } catch (YamlEngineException broken) {
            throw new IllegalArgumentException(file + ": this is not YAML: " + broken.getMessage(), broken);
        }
    }

    private static void checkBounds(Path file, Iterable<Event> events) {
        var bounds = new YamlBounds();
        for (Event event : events) {
            try {
                bounds.take(event);
            } catch (IllegalArgumentException tooMuch) {
                throw mistake(file, event.getStartMark(), String.valueOf(tooMuch.getMessage()));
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
    public Mapping mapping(String... keys) {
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

    /** For a mapping whose keys are the user's own. */
    public void forEachEntry(BiConsumer<Yaml, Yaml> action) {
        if (!(node instanceof MappingNode mapping)) {
            throw mistake("expected 'key: value' entries");
        }
        mapping.getValue()
                .forEach(entry ->
                        action.accept(new Yaml(file, entry.getKeyNode()), new Yaml(file, entry.getValueNode())));
    }

    /**
     * A copy in which the value is at a path such as {@code congestion.threshold}. In a list, a number picks an item,
     * counting from 1, and a key applies to all. Keys that are missing are added, and are blamed on the path's line.
     */
    public Yaml with(Yaml path, Yaml value) {
        return new Yaml(
                file, path.as(text -> put(node, List.of(text.split("\\.", -1)), path, requireNonNull(value.node), 0)));
    }

    private static Node put(@Nullable Node into, List<String> keys, Yaml path, Node value, int depth) {
        if (keys.isEmpty()) {
            return value;
        }
        YamlBounds.checkDepth(depth);
        String key = keys.getFirst();
        List<String> rest = keys.subList(1, keys.size());
        Node place = into == null ? requireNonNull(path.node) : into;
        if (into instanceof SequenceNode list) {
            var items = new ArrayList<>(list.getValue());
            if (key.matches("\\d+")) {
                int index = (int) Numbers.whole("the item", key, 1, items.size()) - 1;
                items.set(index, put(items.get(index), rest, path, value, depth + 1));
            } else {
                items.replaceAll(item -> put(item, keys, path, value, depth + 1));
            }
            return new SequenceNode(Tag.SEQ, true, items, FlowStyle.AUTO, place.getStartMark(), place.getEndMark());
        }
        var entries = new ArrayList<>(into instanceof MappingNode mapping ? mapping.getValue() : List.of());
        int at = 0;
        while (at < entries.size()
                && !(entries.get(at).getKeyNode() instanceof ScalarNode name && Nearest.isSame(name.getValue(), key))) {
            at++;
        }
        Node earlier = at < entries.size() ? entries.remove(at).getValueNode() : null;
        entries.add(at, new NodeTuple(path.reading(key).node, put(earlier, rest, path, value, depth + 1)));
        return new MappingNode(Tag.MAP, true, entries, FlowStyle.AUTO, place.getStartMark(), place.getEndMark());
    }

    /** Another text in this value's place. */
    public Yaml reading(String text) {
        Node place = requireNonNull(node);
        return new Yaml(
                file, new ScalarNode(Tag.STR, true, text, ScalarStyle.PLAIN, place.getStartMark(), place.getEndMark()));
    }

    /** The value on one line, as a label. A long one is cut short. */
    public String source() {
        var text = new StringBuilder();
        spell(node, text);
        return text.toString();
    }

    private static void spell(@Nullable Node value, StringBuilder text) {
        if (value instanceof ScalarNode scalar) {
            text.append(scalar.getValue());
        } else if (value instanceof CollectionNode<?> collection && text.length() < MAX_LABEL) {
            text.append(value instanceof MappingNode ? '{' : '[');
            String separator = "";
            for (Object item : collection.getValue()) {
                text.append(separator);
                separator = ", ";
                if (item instanceof NodeTuple entry) {
                    spell(entry.getKeyNode(), text);
                    spell(entry.getValueNode(), text.append(": "));
                } else {
                    spell((Node) item, text);
                }
            }
            text.append(value instanceof MappingNode ? '}' : ']');
        }
    }

    /** A lone value is a list of one. */
    public List<Yaml> list() {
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

    public String text() {
        if (!isBlank() && node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw mistake(isBlank() ? "the value is missing" : "expected a single value");
    }

    public <T extends @Nullable Object> T as(Function<String, T> parser) {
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

    /** As {@link #blamed}, for a step without a result. */
    public void check(Runnable step) {
        blamed(() -> {
            step.run();
            return this;
        });
    }

    /** What this file's relative paths start from. */
    public Path directory() {
        return Objects.requireNonNullElse(file.getParent(), Path.of(""));
    }

    Line line() {
        return line(file, node == null ? Optional.empty() : node.getStartMark());
    }

    private static Line line(Path file, Optional<Mark> mark) {
        return new Line(file, mark.map(Mark::getLine).orElse(0) + 1);
    }

    public IllegalArgumentException mistake(String message) {
        return line().mistake(message);
    }

    private static IllegalArgumentException mistake(Path file, Optional<Mark> mark, String message) {
        return line(file, mark).mistake(message);
    }
}
