package muslin.fabric;

import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import org.jspecify.annotations.Nullable;

/** A port with an address and the two management QPs. It passes MADs as they are; routing them is an agent's job. */
public abstract class EndPort implements MadPort {
    private final PacketPool packets;
    private final PortAddress address;
    private @Nullable Listener listener;
    private boolean hostsManager;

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
        hostsManager = hosts;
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
