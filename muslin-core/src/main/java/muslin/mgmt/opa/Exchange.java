package muslin.mgmt.opa;

import java.util.Arrays;
import java.util.Objects;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.opa.OpaSmp;
import org.jspecify.annotations.Nullable;

/** One attribute of a Get or Set, and its answer. Both start at offset 0 of their arrays, and zeros follow them. */
final class Exchange {
    /** Answers for one port, whose record is at an offset of both arrays. False if a value was not valid. */
    interface PortAnswer {
        boolean answer(Port port, int at);
    }

    final Node node;
    final EndPort end;
    final Mad request;
    final boolean set;
    final int attribute;
    final int modifier;
    final byte[] asked;
    final byte[] reply;

    /** How much the request has brought, and how much the answer may take. */
    final int given;

    final int room;

    private int length;

    /** The attribute is at an offset of the request. */
    Exchange(Node node, EndPort end, Mad request, int attribute, int modifier, int at, int room) {
        this.node = node;
        this.end = end;
        this.request = request;
        this.attribute = attribute;
        this.modifier = modifier;
        this.room = room;
        set = request.get(Mad.METHOD) == Mad.SET;
        given = Math.clamp(request.bytes().length - at, 0, room);
        // A field is read and written as a whole word, which may reach beyond a record that is not aligned.
        asked = new byte[room + Long.BYTES];
        reply = new byte[room + Long.BYTES];
        System.arraycopy(request.bytes(), Math.min(at, request.bytes().length), asked, 0, given);
    }

    static int padded(int bytes) {
        return Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
    }

    static int status(boolean valid) {
        return valid ? Mad.OK : Mad.INVALID_VALUE;
    }

    /** Of ports or blocks. */
    int count() {
        return modifier >>> 24;
    }

    /** Of the answer. */
    int length() {
        return length;
    }

    /** Makes the answer this long. False if there is no room for it. */
    boolean answersWith(int bytes) {
        length = bytes <= room ? bytes : 0;
        return bytes <= room;
    }

    /** As {@link #answersWith}, but a Set must also have brought that much. */
    boolean holds(int bytes) {
        return (!set || bytes <= given) && answersWith(bytes);
    }

    /** What a Set has brought, and null for a Get. */
    byte @Nullable [] changes() {
        return set ? asked : null;
    }

    /** Null if a switch has no such port. A host answers only for the port that was asked. */
    @Nullable
    Port port(int number) {
        if (!(node instanceof Switch relay)) {
            return ownPort();
        }
        return number == 0 ? relay.ownPort() : relay.hasPort(number) ? relay.port(number) : null;
    }

    /** The one that has the agent's LID. */
    Port ownPort() {
        return node instanceof Switch relay
                ? relay.ownPort()
                : node.port(end.address().port());
    }

    /** Answers for the ports that the modifier names, each with a record of so many bytes. Returns the status. */
    int forPorts(int bytes, PortAnswer each) {
        int first = modifier & 0xFF;
        boolean inSwitch = node instanceof Switch;
        boolean toAll = set && inSwitch && (modifier & OpaSmp.ALL_PORTS) != 0;
        int last = toAll ? node.ports().size() : first + count() - 1;
        if (count() == 0
                || (count() > 1 && (toAll || !inSwitch))
                || last < first
                || port(last) == null
                || !holds((count() - 1) * padded(bytes) + bytes)) {
            return Mad.INVALID_VALUE;
        }
        boolean valid = true;
        // Downwards, so that a Set for all is answered with the first port.
        for (int number = last; number >= first; number--) {
            int at = toAll ? 0 : (number - first) * padded(bytes);
            Arrays.fill(reply, at, at + bytes, (byte) 0);
            valid &= each.answer(Objects.requireNonNull(port(number)), at);
        }
        return status(valid);
    }
}
