package muslin.cli.harness;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The two sides of an endless case of verbs-check, {@code mixed} or {@code datagrams}. They check every byte and every
 * completion themselves, and end at the first that is wrong or late.
 */
public final class Dialogue {
    private static final Pattern CHECKED = Pattern.compile("checked (\\d+) (\\d+)\n");
    private static final Pattern BROKE = Pattern.compile("broke \\w+\n");

    private final List<Running> sides;

    public Dialogue(Stage stage, String name, int port, String server, String client, long seed) {
        String command = "VERBS_CHECK_SEED=%d exec muslin on %%s verbs-check %s %d".formatted(seed, name, port);
        sides = List.of(stage.start(command.formatted(server)), stage.start(command.formatted(client) + " " + server));
    }

    /** The server and the client. */
    public List<Running> sides() {
        return sides;
    }

    public long messages() {
        return sum(1);
    }

    public long bytes() {
        return sum(2);
    }

    private long sum(int group) {
        return sides.stream()
                .flatMap(side -> CHECKED.matcher(side.output()).results())
                .mapToLong(line -> Long.parseLong(line.group(group)))
                .sum();
    }

    /** How often a side has seen a request fail, and has connected again. */
    public long breaks() {
        return sides.stream()
                .flatMap(side -> BROKE.matcher(side.output()).results())
                .count();
    }

    public boolean isRunning() {
        return sides.stream().allMatch(Running::isRunning);
    }

    /** Waits until each side of each has reported so many more times. The second report is wholly about the time from now. */
    public static void awaitReports(List<Dialogue> dialogues, int more) {
        List<Running> all =
                dialogues.stream().flatMap(each -> each.sides.stream()).toList();
        List<Long> before = all.stream().map(Dialogue::reports).toList();
        for (int i = 0; i < all.size(); i++) {
            Running side = all.get(i);
            long wanted = before.get(i) + more;
            Running.await(() -> reports(side) >= wanted || !side.isRunning(), () -> "progress of " + dialogues);
        }
        for (Dialogue dialogue : dialogues) {
            if (!dialogue.isRunning()) {
                throw new AssertionError("a side has ended: " + dialogue);
            }
        }
    }

    private static long reports(Running side) {
        return CHECKED.matcher(side.output()).results().count();
    }

    public void kill() {
        sides.forEach(Running::kill);
        sides.forEach(Running::status);
    }

    @Override
    public String toString() {
        return CHECKED.matcher(sides.toString()).replaceAll("");
    }
}
