package muslin.wire;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How a kind of link spells a packet. */
public interface Framing {
    /** Bytes that are not a whole, undamaged packet. */
    final class MalformedException extends Exception {
        private static final long serialVersionUID = 1;

        private final boolean failedCrc;

        public MalformedException(String cause, boolean failedCrc) {
            super(cause, null, false, false);
            this.failedCrc = failedCrc;
        }

        public static void require(boolean holds, String cause) throws MalformedException {
            if (!holds) {
                throw new MalformedException(cause, false);
            }
        }

        public static void requireCrc(boolean holds, String name) throws MalformedException {
            if (!holds) {
                throw new MalformedException("wrong " + name, true);
            }
        }

        public boolean failedCrc() {
            return failedCrc;
        }
    }

    /** The bytes before the payload. */
    byte[] headers(Packet packet);

    /** How many bytes there are up to the end of the ICRC. */
    int checkedBytes(Packet packet);

    /** How many bytes {@link #encode} gives. */
    int wireBytes(Packet packet);

    /** The packet's bytes, or null if its payload is no longer to be had. */
    byte @Nullable [] encode(Packet packet);

    Packet decode(byte[] wire, PacketPool pool) throws MalformedException;

    /** At least the first {@code wanted} of the packet's bytes, or only its headers if the payload is no longer to be had. */
    default byte[] encodeStart(Packet packet, int wanted) {
        byte[] headers = headers(packet);
        Payload source = packet.source();
        byte[] wire = null;
        if (source == null || wanted >= headers.length + packet.payloadBytes()) {
            wire = encode(packet);
        } else if (wanted > headers.length && !packet.isStale()) {
            byte[] start = Arrays.copyOf(headers, wanted);
            wire = source.read(packet.sourceOffset(), start, headers.length, wanted - headers.length) ? start : null;
        }
        return wire != null ? wire : headers;
    }
}
