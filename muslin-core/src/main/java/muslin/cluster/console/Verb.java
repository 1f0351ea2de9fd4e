package muslin.cluster.console;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import muslin.text.Nearest;

/** The commands, in the order in which ibsim takes the start of a name. */
public enum Verb {
    DUMP("Dump", "[\"node\"]", "show the ports of one node or of all"),
    ROUTE("Route", "FROM-LID TO-LID", "follow the switches' tables"),
    LINK("Link", "\"node\"[port] \"node\"[port]", "plug a cable in"),
    UNLINK("Unlink", "\"node\"[port]", "pull a cable, or without a port all of the node's"),
    CLEAR("Clear", "\"node\"[port]", "unlink, and reset the LID, the counters and the error rate"),
    GUID("Guid", "\"node\"[port] GUID", "set the node's GUID, or with a port that port's"),
    ERROR("Error", "\"node\"[port] PERCENT [ATTRIBUTE]", "lose that share of the MADs for the node"),
    BASELID("Baselid", "\"node\"[port] LID [LMC]", "change a port's LID"),
    START("Start", "", "accepted: the fabric runs already"),
    VERBOSE("Verbose", "[LEVEL]", "accepted: see 'muslin why' and 'muslin capture'"),
    WAIT("Wait", "SECONDS", "pause"),
    ATTACHED("Attached", "", "count the attached processes"),
    HELP("Help", "", "show this list"),
    QUIT("Quit", "", "leave the console; the fabric goes on"),
    RELINK("ReLink", "\"node\"[port]", "plug pulled cables back in"),
    PERFORMANCESET("PerformanceSet", "\"node\"[port] ATTRIBUTE.FIELD=VALUE", "set a counter");

    private final String label;
    private final String arguments;
    private final String purpose;

    Verb(String label, String arguments, String purpose) {
        this.label = label;
        this.arguments = arguments;
        this.purpose = purpose;
    }

    public static Verb parse(String word) {
        String start = word.equals("?") ? "HELP" : word.toUpperCase(Locale.ROOT);
        return Stream.of(values())
                .filter(verb -> verb.name().startsWith(start))
                .findFirst()
                .orElseGet(() -> Nearest.choice("a command", word, List.of(values()), Verb::label));
    }

    public String label() {
        return label;
    }

    public String usage() {
        return (label + " " + arguments).strip();
    }

    public String purpose() {
        return purpose;
    }
}
