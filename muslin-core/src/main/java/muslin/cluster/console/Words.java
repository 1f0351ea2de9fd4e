package muslin.cluster.console;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cluster.Cluster;
import muslin.cluster.Places;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.text.Numbers;
import muslin.wire.Lrh;
import org.jspecify.annotations.Nullable;

/** The arguments of a command, taken from the left. */
final class Words {
    /** A node, and the port if one was named. A switch's port 0 stands for all. */
    record Place(Node node, @Nullable Port port) {
        List<Port> ports() {
            return port != null ? List.of(port) : node.ports();
        }

        Port cableEnd() {
            if (port == null) {
                throw new IllegalArgumentException(
                        "say which port of " + node.name() + ", as in \"" + node.name() + "\"[1]");
            }
            return port;
        }
    }

    private static final Pattern WORD = Pattern.compile("\\s*((?:\"[^\"]*\"|[^\\s\"\\[]+)(?:\\s*\\[\\d+])?)");

    private final Places places;
    private final Verb verb;
    private String rest;

    Words(Cluster cluster, Verb verb, String text) {
        places = new Places(cluster);
        this.verb = verb;
        rest = text.strip();
    }

    boolean isEmpty() {
        return rest.isEmpty() || rest.startsWith("#");
    }

    String rest() {
        return rest;
    }

    /** Passes the last argument on, if nothing follows it. */
    <T> T last(T argument) {
        if (!isEmpty()) {
            throw new IllegalArgumentException("'" + rest + "' is too much for " + verb.usage());
        }
        return argument;
    }

    private String next() {
        Matcher word = WORD.matcher(rest);
        if (isEmpty() || !word.lookingAt()) {
            throw new IllegalArgumentException("the command is " + verb.usage());
        }
        rest = rest.substring(word.end()).strip();
        return word.group(1);
    }

    Place place() {
        String text = next().replaceFirst("\\s*\\[0]$", "");
        List<Port> ports = places.ports(text);
        Node node = ports.getFirst().node();
        boolean namesPort = ports.size() < node.ports().size() || text.matches(".*(]|:\\d{1,3})");
        return new Place(node, namesPort ? ports.getFirst() : null);
    }

    long number(String what, long highest) {
        return Numbers.whole(what, next(), 0, highest);
    }

    int lid() {
        return (int) Numbers.whole("a LID", next(), 1, Lrh.LAST_UNICAST_LID);
    }

    long guid() {
        String text = next();
        return text.matches("0[xX]0*[1-9a-fA-F]\\p{XDigit}{0,15}")
                ? new BigInteger(text.substring(2), 16).longValue()
                : Numbers.whole("a GUID", text, 1, Long.MAX_VALUE);
    }
}
