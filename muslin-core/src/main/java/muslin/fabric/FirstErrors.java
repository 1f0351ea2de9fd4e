package muslin.fabric;

import java.util.EnumMap;
import java.util.Map;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import org.jspecify.annotations.Nullable;

/** For each error counter of a port, the first packet that has moved it since a manager last cleared the record. */
public final class FirstErrors {
    /** What is kept of the packet. */
    public record Culprit(Discard reason, int slid, int dlid, int pkey, int channel) {}

    private final Map<PortCounter, Culprit> culprits = new EnumMap<>(PortCounter.class);

    FirstErrors() {}

    void note(Discard reason, Packet packet) {
        if (!culprits.containsKey(reason.summary)) {
            int channel = packet.channel == Packet.NO_CHANNEL ? packet.vl() : packet.channel;
            culprits.put(reason.summary, new Culprit(reason, packet.slid(), packet.dlid(), Pkey.of(packet), channel));
        }
    }

    public @Nullable Culprit get(PortCounter counter) {
        return culprits.get(counter);
    }

    public void clear(PortCounter counter) {
        culprits.remove(counter);
    }
}
