package muslin.cluster.traffic;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import muslin.cluster.Host;
import muslin.cluster.files.Line;
import muslin.text.Nearest;
import muslin.text.Numbers;
import muslin.text.UserFiles;

/** A traffic file in htsim's format. Its hosts count from 0, its sizes are bytes and its times picoseconds. */
public final class ConnectionMatrix {
    private enum Heading {
        NODES,
        CONNECTIONS,
        TRIGGERS,
        FAILURES,
        TRIGGER,
        FAILURE
    }

    private enum FlowWord {
        ID,
        START,
        SIZE,
        TRIGGER,
        SEND_DONE_TRIGGER,
        RECV_DONE_TRIGGER,
        PRIO,
        ADDON
    }

    private enum TriggerWord {
        ID,
        COUNT,
        ONESHOT,
        MULTISHOT,
        BARRIER
    }

    private static final int MAX_BYTES = 512 << 20;
    private static final double LATEST_START_PS = 1e18;
    private static final long NONE = 0;

    /** A flow's triggers, which the file may define after it. */
    private record Ties(Line line, WriteFlow flow, long awaited, long onFinish, long onDelivery) {}

    private record Announced(Line line, long count) {}

    private final List<Host> hosts;
    private final Workload workload;
    private final Map<Heading, Announced> header = new EnumMap<>(Heading.class);
    private final Map<Long, Trigger> triggers = new HashMap<>();
    private final List<Ties> ties = new ArrayList<>();
    private int connections;

    private ConnectionMatrix(List<Host> hosts, Workload workload) {
        this.hosts = hosts;
        this.workload = workload;
    }

    /** Adds the file's flows to the workload, in the file's order. */
    public static void read(Path file, List<Host> hosts, Workload workload) {
        var matrix = new ConnectionMatrix(hosts, workload);
        Iterator<String> lines = UserFiles.readText(file, MAX_BYTES).lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            var line = new Line(file, number);
            String text = lines.next();
            int comment = text.indexOf('#');
            var words = new StringTokenizer(
                    (comment < 0 ? text : text.substring(0, comment)).replace("->", " -> "), " \t\u00A0");
            try {
                if (words.hasMoreTokens()) {
                    matrix.take(line, words);
                }
            } catch (IllegalArgumentException wrong) {
                throw line.mistake(String.valueOf(wrong.getMessage()));
            }
        }
        if (matrix.connections == 0) {
            throw new IllegalArgumentException(file + ": it has no flows, such as '0->1 start 0 size 2000000'");
        }
        matrix.checkCount(Heading.CONNECTIONS, matrix.connections);
        matrix.checkCount(Heading.TRIGGERS, matrix.triggers.size());
        matrix.ties.forEach(matrix::tie);
    }

    private void take(Line line, StringTokenizer words) {
        String first = words.nextToken();
        if (Character.isDigit(first.charAt(0))) {
            takeFlow(line, first, words);
            return;
        }
        Heading heading = Nearest.constant("a flow such as 0->1, nor a line's first word", first, Heading.class);
        switch (heading) {
            case TRIGGER -> takeTrigger(words);
            case FAILURE ->
                throw new IllegalArgumentException(
                        "htsim's failures name its own switches: use a scenario's faults instead");
            default -> {
                long count = number(first, words, 0);
                if (words.hasMoreTokens() || header.put(heading, new Announced(line, count)) != null) {
                    throw new IllegalArgumentException("'" + first + "' takes one number, once");
                }
                if (heading == Heading.NODES && count > hosts.size()) {
                    throw new IllegalArgumentException("the file is for " + count + " hosts, and the topology has "
                            + hosts.size() + ": give a larger one with -t");
                }
            }
        }
    }

    private void takeFlow(Line line, String first, StringTokenizer words) {
        Host source = host(first);
        if (!value(first, words).equals("->")) {
            throw new IllegalArgumentException("a flow begins with its two hosts, as in 0->1");
        }
        Host target = host(value("->", words));
        var values = new EnumMap<FlowWord, Long>(FlowWord.class);
        while (words.hasMoreTokens()) {
            String text = words.nextToken();
            FlowWord word = word("a word of a flow", text, FlowWord.class);
            long value = switch (word) {
                case ADDON -> 0;
                case START -> startPs(value(text, words));
                case PRIO -> number(text, words, Long.MIN_VALUE);
                default -> number(text, words, word == FlowWord.SIZE ? 0 : 1);
            };
            if (values.put(word, value) != null) {
                throw new IllegalArgumentException("'" + text + "' is given twice");
            }
        }
        Long bytes = values.get(FlowWord.SIZE);
        if (bytes == null || values.containsKey(FlowWord.START) == values.containsKey(FlowWord.TRIGGER)) {
            throw new IllegalArgumentException("a flow needs a size, and either a start or a trigger");
        }
        var plan = new FlowPlan(
                source,
                target,
                bytes == 0 ? FlowPlan.ENDLESS : bytes,
                0,
                values.getOrDefault(FlowWord.START, 0L),
                FlowPlan.UNLIMITED);
        long awaited = values.getOrDefault(FlowWord.TRIGGER, NONE);
        ties.add(new Ties(
                line,
                awaited == NONE ? workload.start(plan) : workload.add(plan),
                awaited,
                values.getOrDefault(FlowWord.SEND_DONE_TRIGGER, NONE),
                values.getOrDefault(FlowWord.RECV_DONE_TRIGGER, NONE)));
        connections++;
    }

    private void takeTrigger(StringTokenizer words) {
        long id = NONE;
        long count = 0;
        var kinds = new ArrayList<TriggerWord>();
        while (words.hasMoreTokens()) {
            String text = words.nextToken();
            TriggerWord word = word("a word of a trigger", text, TriggerWord.class);
            switch (word) {
                case ID -> id = number(text, words, 1);
                case COUNT -> count = number(text, words, 1);
                default -> kinds.add(word);
            }
        }
        if (id == NONE || kinds.size() != 1 || (kinds.getFirst() == TriggerWord.BARRIER && count == 0)) {
            throw new IllegalArgumentException("a trigger needs an id, and one of oneshot, multishot, barrier count N");
        }
        Trigger trigger = switch (kinds.getFirst()) {
            case MULTISHOT -> Trigger.oneByOne();
            case BARRIER -> Trigger.barrier(count);
            default -> Trigger.barrier(1);
        };
        if (triggers.size() == Workload.MOST_FLOWS) {
            throw new IllegalArgumentException("the limit is " + Workload.MOST_FLOWS + " triggers");
        }
        if (triggers.put(id, trigger) != null) {
            throw new IllegalArgumentException("trigger " + id + " is defined twice");
        }
    }

    private void tie(Ties tied) {
        if (tied.awaited != NONE) {
            trigger(tied.line, tied.awaited).hold(tied.flow);
        }
        if (tied.onFinish != NONE) {
            tied.flow.whenFinished(trigger(tied.line, tied.onFinish)::signal);
        }
        if (tied.onDelivery != NONE) {
            tied.flow.whenDelivered(trigger(tied.line, tied.onDelivery)::signal);
        }
    }

    private Trigger trigger(Line line, long id) {
        Trigger trigger = triggers.get(id);
        if (trigger == null) {
            throw line.mistake("no line defines trigger " + id + ", as 'trigger id " + id + " oneshot' would");
        }
        return trigger;
    }

    /** This is what shows that a file is cut off. */
    private void checkCount(Heading heading, int found) {
        Announced announced = header.get(heading);
        if (announced != null && announced.count != found) {
            throw announced.line.mistake(
                    announced.count + " " + Nearest.label(heading) + " are announced, and the file has " + found);
        }
    }

    private Host host(String text) {
        return hosts.get((int) Numbers.whole("a host of this topology", text, 0, hosts.size() - 1));
    }

    /** Files are long, so the usual spelling is tried first. */
    private static <E extends Enum<E>> E word(String what, String text, Class<E> type) {
        for (E word : type.getEnumConstants()) {
            if (word.name().equalsIgnoreCase(text)) {
                return word;
            }
        }
        return Nearest.choice(
                what,
                text,
                List.of(type.getEnumConstants()),
                word -> word.name().toLowerCase(Locale.ROOT));
    }

    private static long startPs(String text) {
        try {
            double ps = new BigDecimal(text).doubleValue();
            if (ps >= 0 && ps <= LATEST_START_PS) {
                return Math.round(ps);
            }
        } catch (NumberFormatException notANumber) {
            // It is refused below.
        }
        throw new IllegalArgumentException("start must be a number of picoseconds, from 0 to 1e18, not '" + text + "'");
    }

    private static long number(String word, StringTokenizer words, long lowest) {
        return Numbers.whole(word, value(word, words), lowest, Long.MAX_VALUE);
    }

    private static String value(String word, StringTokenizer words) {
        if (!words.hasMoreTokens()) {
            throw new IllegalArgumentException("the line ends too soon, after '" + word + "'");
        }
        return words.nextToken();
    }
}
