package muslin.wire;

import org.jspecify.annotations.Nullable;

/** Recycles packets, so that traffic allocates nothing. Link credits bound how many can be in use. */
public final class PacketPool {
    private @Nullable Packet free;
    private int inUse;

    public Packet take(int opcode, boolean global, int payloadBytes) {
        Packet packet = free == null ? new Packet(this) : free;
        free = packet.next;
        inUse++;
        packet.format(opcode, global, payloadBytes);
        return packet;
    }

    void put(Packet packet) {
        packet.next = free;
        free = packet;
        inUse--;
    }

    public int inUse() {
        return inUse;
    }
}
