package muslin.cli.soak;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import muslin.cli.harness.Dialogue;
import muslin.cli.harness.Running;

/** A dialogue between two hosts that is started again whenever it has ended for a good reason. */
final class Couple {
    private static final Pattern PEER_GONE = Pattern.compile("FAILED [^\n]*: the peer closed the connection\n");
    private static final Pattern PORT_INACTIVE = Pattern.compile("FAILED start: the port is \\w+\n");

    final String name;
    private final Supplier<Dialogue> starter;
    private Dialogue dialogue;
    private boolean hasLostASide;
    private long earlierMessages;
    private long earlierBytes;
    private long earlierBreaks;

    Couple(String name, Supplier<Dialogue> starter) {
        this.name = name;
        this.starter = starter;
        dialogue = starter.get();
    }

    Dialogue dialogue() {
        return dialogue;
    }

    long messages() {
        return earlierMessages + dialogue.messages();
    }

    long bytes() {
        return earlierBytes + dialogue.bytes();
    }

    long breaks() {
        return earlierBreaks + dialogue.breaks();
    }

    /** Whether both sides are past their start, so that each would notice the other's end. */
    boolean isTalking() {
        return !hasLostASide && dialogue.isRunning() && dialogue.messages() > 0;
    }

    void killSide(int side) {
        hasLostASide = true;
        dialogue.sides().get(side).kill();
    }

    /** A survivor must end by itself, with no complaint but that its peer has gone. */
    void tend() {
        List<Running> sides = dialogue.sides();
        if (hasLostASide && sides.stream().noneMatch(Running::isRunning)) {
            restart(PEER_GONE);
        } else if (!hasLostASide && !dialogue.isRunning()) {
            if (sides.stream()
                    .noneMatch(side -> PORT_INACTIVE.matcher(side.errors()).matches())) {
                throw new AssertionError("a side has ended: " + dialogue);
            }
            dialogue.kill();
            restart(PORT_INACTIVE);
        }
    }

    private void restart(Pattern excuse) {
        if (!dialogue.sides().stream()
                .map(Running::errors)
                .allMatch(errors -> errors.isEmpty() || excuse.matcher(errors).matches())) {
            throw new AssertionError("a side has failed: " + dialogue);
        }
        earlierMessages = messages();
        earlierBytes = bytes();
        earlierBreaks = breaks();
        hasLostASide = false;
        dialogue = starter.get();
    }
}
