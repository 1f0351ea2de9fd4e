package muslin.fabric;

import java.util.function.Consumer;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import org.jspecify.annotations.Nullable;

/** A port with an address and the two management QPs. It passes MADs as they are; routing them is an agent's job. */
public abstract class EndPort implements MadPort {
    /** Hears of what a subnet manager should be told. It must not keep a packet. */
    public interface Reporter {
        /** A link of the switch has come up or gone down. */
        void linkChanged();

        /** A link of the node goes on at another width or speed. */
        void rateChanged();

        void capabilitiesChanged();

        void integrityLost(Port port);

        /** A port of the switch has stopped a packet of another partition. */
        void partitionEnforced(Port port, Packet packet);
    }

    /** Steers the MADs that only pass through a switch. They are the most, and keep their packets. */
    public interface Transit {
        /** The port that the packet leaves by, now that it is one hop on; or -1 if it is to be delivered here. */
        int portOnward(Packet packet, int arrivalPort);
    }

    private final PacketPool packets;
    private final PortAddress address;
    private @Nullable Listener listener;
    private final ManagementKey managementKey = new ManagementKey();
    private @Nullable Reporter reporter;
    private @Nullable Transit transit;
    private boolean hostsManager;
    private boolean ledIsOn;

    protected EndPort(PacketPool packets, PortAddress address) {
        this.packets = packets;
        this.address = address;
    }

    public final PortAddress address() {
        return address;
    }

    public final boolean hostsManager() {
        return hostsManager;
    }

    public final void hostManager(boolean hosts) {
        if (hosts != hostsManager) {
            hostsManager = hosts;
            report(Reporter::capabilitiesChanged);
        }
    }

    public final ManagementKey managementKey() {
        return managementKey;
    }

    public final void clearViolations(boolean ofManagementKey, boolean ofPkeys, boolean ofQkeys) {
        if (ofManagementKey) {
            managementKey.clearViolations();
        }
        if (ofPkeys) {
            address.clearPkeyViolations();
        }
        if (ofQkeys) {
            address.clearQkeyViolations();
        }
    }

    public final boolean ledIsOn() {
        return ledIsOn;
    }

    public final void switchLed(boolean on) {
        ledIsOn = on;
    }

    public final void steerBy(Transit only) {
        transit = only;
    }

    final int portOnward(Packet packet, int arrivalPort) {
        return transit == null ? -1 : transit.portOnward(packet, arrivalPort);
    }

    public final void reportTo(Reporter only) {
        reporter = only;
    }

    final void report(Consumer<Reporter> news) {
        if (reporter != null) {
            news.accept(reporter);
        }
    }

    @Override
    public final void listen(Listener only) {
        listener = only;
    }

    @Override
    public final void send(Mad mad) {
        inject(mad.toPacket(packets, address), mad.route().port());
    }

    /** Takes over a packet. The port matters only if the packet's DLID is the permissive one. */
    protected abstract void inject(Packet packet, int directedPort);

    /** False if the packet holds no acceptable MAD. The caller still owns it. */
    protected final boolean deliverMad(Packet packet, int arrivalPort) {
        Mad mad = Mad.from(packet, address, arrivalPort);
        return mad != null && listener != null && listener.take(mad);
    }
}
