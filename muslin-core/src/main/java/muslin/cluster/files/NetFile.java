package muslin.cluster.files;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cluster.Topology;
import muslin.fabric.LinkRate;
import muslin.fabric.Switch;
import muslin.text.Numbers;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text that ibnetdiscover and ibdiagnet print, and ibsim's net files, which are the same with less or more.
 * Headings, prompts and the tools' complaints are passed over: a line that mattered leaves a cable with one end.
 */
public final class NetFile {
    private static final int MAX_INCLUDE_DEPTH = 16;
    private static final int MAX_INCLUDES = 100_000;

    private static final Pattern PORT_START = Pattern.compile("(@?)\\[\\s*(\\d{1,9})\\s*]");
    private static final String EXTERNAL_NUMBER_AND_GUID = "\\s*+(?:\\[ext \\d+])?+\\s*+(?:\\(([^)]*+)\\))?+";
    private static final Pattern PORT_REST = Pattern.compile(
            EXTERNAL_NUMBER_AND_GUID + "\\s*+\"([^\"]++)\"\\s*+(?:\\[\\s*(\\d{1,9})\\s*])?+" + EXTERNAL_NUMBER_AND_GUID
                    + "(?![\\[(])",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern HEADER = Pattern.compile("(\\p{Alpha}++)\\s*+(\\d{1,9})\\s*+\"([^\"]++)\"");
    private static final Pattern HEADER_START =
            Pattern.compile("(?:Switch|Ca|Hca|Rt)\\s+[-\\d\"]", Pattern.CASE_INSENSITIVE);
    private static final Pattern BARE_DESCRIPTION =
            Pattern.compile("\\s*+#(.*?)(?:\\b(?:(?:enhanced|base) port|port 0|lid|lmc) .*)?");
    private static final Pattern INCLUDE =
            Pattern.compile("include\\s+(?:\"([^\"]+)\"|(\\S+)).*", Pattern.CASE_INSENSITIVE);

    private final Draft draft;
    private final NetSettings settings;
    private final Rates rates;
    private final PortList portList;
    private @Nullable DraftNode node;
    private int depth;
    private int includes;
    private long charactersRead;

    /** Whether every port's line so far has ended as ibnetdiscover ends it. Null before the first. */
    private @Nullable Boolean allComplete;

    private NetFile(Draft draft) {
        this.draft = draft;
        settings = new NetSettings(draft);
        rates = new Rates(draft);
        portList = new PortList(draft, rates);
    }

    /** The text is that of the file. */
    public static Topology parse(Path file, String text, Consumer<String> warnings) {
        var draft = new Draft(warnings);
        new NetFile(draft).readAll(file, text);
        return draft.finish(file);
    }

    private void readAll(Path file, String text) {
        charactersRead += text.length();
        // Web pages indent with no-break spaces.
        Iterator<String> lines = text.replace('\u00A0', ' ').lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            var line = new Line(file, number);
            String content = lines.next().strip();
            try {
                if (!content.isEmpty() && !content.startsWith("#")) {
                    read(line, content, !lines.hasNext());
                }
            } catch (Line.Mistake placed) {
                throw placed;
            } catch (IllegalArgumentException unplaced) {
                throw line.mistake(String.valueOf(unplaced.getMessage()));
            }
        }
    }

    private void read(Line line, String content, boolean isLast) {
        Matcher port = PORT_START.matcher(content);
        if (port.lookingAt()) {
            readPort(
                    line,
                    !port.group(1).isEmpty(),
                    Integer.parseInt(port.group(2)),
                    content.substring(port.end()),
                    isLast);
            return;
        }
        Matcher setting = NetSettings.LINE.matcher(content);
        if (setting.matches()) {
            settings.set(line, setting);
            return;
        }
        Matcher header = HEADER.matcher(content);
        Matcher include = INCLUDE.matcher(content);
        if (header.lookingAt()) {
            readHeader(line, header, content.substring(header.end()));
        } else if (PortList.isEntry(content)) {
            portList.read(line, content);
        } else if (HEADER_START.matcher(content).lookingAt()) {
            throw line.mistake("this line is cut off or malformed: a node starts as in Switch 36 \"name\"");

        } else if (include.matches()) {
            include(line, Path.of(Objects.requireNonNullElse(include.group(1), include.group(2))));
        } else if (content.matches("do\\s.*")) {
            draft.warn(line, "a net file's commands are not run: give them to 'muslin console'");
        }
    }

    private void readHeader(Line line, Matcher header, String rest) {
        Topology.Kind kind = switch (header.group(1).toLowerCase(Locale.ROOT)) {
            case "switch" -> Topology.Kind.SWITCH;
            case "ca", "hca" -> Topology.Kind.ADAPTER;
            case "rt", "router" -> Topology.Kind.ROUTER;
            default ->
                throw line.mistake("'" + header.group(1) + "' is not a kind of node: give Switch, Ca, Hca or Rt");
        };
        int ports = (int) Numbers.whole("the number of ports", header.group(2), 1, Switch.MAX_PORTS);
        DraftNode added = draft.add(line, kind, inModule(header.group(3)), ports);
        settings.applyTo(added, header.group(3));
        Remark remark = Remark.of(rest);
        Matcher bare = BARE_DESCRIPTION.matcher(rest);
        added.description = remark.quoted() != null
                ? remark.quoted()
                : bare.matches() && !bare.group(1).isBlank() ? bare.group(1).strip() : added.id;
        if (added.isSwitch()) {
            readLids(line, remark.unquoted(), added.address(line, 0));
        }
        node = added;
    }

    private void readLids(Line line, List<String> words, DraftNode.Socket address) {
        String lid = Remark.value(words, "lid");
        String lmc = Remark.value(words, "lmc");
        address.lid = lid == null ? null : draft.lid(line, lid);
        address.lmc = lmc == null ? 0 : draft.lmc(line, lmc);
    }

    private void readPort(Line line, boolean isAlias, int port, String rest, boolean isLast) {
        DraftNode own = node;
        Matcher ids = PORT_REST.matcher(rest);
        if (own == null) {
            throw line.mistake("this port belongs to no node: the file's start is missing");
        }
        if (!ids.lookingAt()) {
            throw line.mistake("this line is cut off or malformed: a port reads as in [1] \"peer\"[2]");
        }
        Remark remark = Remark.of(rest.substring(ids.end()));
        LinkRate rate = rate(line, remark.unquoted());
        boolean complete = remark.quoted() != null
                && remark.after().stream().anyMatch(word -> Rates.isRate(word) && rates.named(line, word) != null);
        if (isLast && !complete && Boolean.TRUE.equals(allComplete)) {
            throw line.mistake("this line is cut off: unlike all others, it does not end in a width and a speed");
        }
        allComplete = complete && !Boolean.FALSE.equals(allComplete);
        if (isAlias) {
            draft.alias(line, settings.module + "@" + ids.group(2), own, port, rate);
            return;
        }
        own.cable(
                port,
                new DraftNode.Peer(
                        line, peerId(ids.group(2)), ids.group(3) == null ? 1 : Integer.parseInt(ids.group(3)), rate));
        DraftNode.Socket socket = own.port(line, port);
        // On a switch, ibdiagnet repeats the port's number where the GUID would be.
        if (!own.isSwitch()) {
            socket.guid = ids.group(1) == null ? null : draft.guid(line, ids.group(1));
            readLids(line, remark.before(), socket);
        }
        String peerLid = Remark.value(remark.after(), "lid");
        socket.peerLid = peerLid == null ? null : draft.lid(line, peerLid);
        socket.peerGuid = ids.group(4) == null ? null : draft.guid(line, ids.group(4));
    }

    /** A word such as {@code 4xEDR} overrides the options such as {@code w=2}, and those the file's settings. */
    private @Nullable LinkRate rate(Line line, List<String> words) {
        for (String word : words.reversed()) {
            if (Rates.isRate(word)) {
                return rates.named(line, word);
            }
        }
        Rates.Masks masks = settings.masks;
        for (String word : words) {
            if (word.startsWith("=", 1) && "wseWSE".indexOf(word.charAt(0)) >= 0) {
                masks = masks.with(word, word.substring(2));
            }
        }
        return masks.best();
    }

    private String inModule(String id) {
        return settings.module.isEmpty() ? id : settings.module + "#" + id;
    }

    /** {@code module#node} and {@code module@alias} are whole names, and the others belong to the present module. */
    private String peerId(String text) {
        return text.startsWith("@")
                ? settings.module + text
                : text.contains("@") || text.contains("#") ? text : inModule(text);
    }

    /** ibsim looks only in the working directory. */
    private void include(Line line, Path name) {
        if (depth == MAX_INCLUDE_DEPTH) {
            throw line.mistake(
                    "includes are nested more than " + MAX_INCLUDE_DEPTH + " deep: does a file include itself?");
        }
        Path beside = line.file().resolveSibling(name);
        Path file = Files.exists(beside) || !Files.exists(name) ? beside : name;
        String text = UserFiles.readText(file, Draft.MAX_BYTES);
        if (++includes > MAX_INCLUDES || charactersRead + text.length() > Draft.MAX_BYTES) {
            throw line.mistake(
                    "the limit is %d includes, with %d MiB in all".formatted(MAX_INCLUDES, Draft.MAX_BYTES >> 20));
        }
        depth++;
        readAll(file, text);
        depth--;
    }
}
