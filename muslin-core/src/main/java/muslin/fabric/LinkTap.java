package muslin.fabric;

import muslin.wire.Packet;

/** Looks at what a port sends and receives. It must not keep a packet. */
public interface LinkTap {
    void sent(Packet packet);

    void received(Packet packet);

    /** Bytes, from the LRH to the VCRC, that failed their check. */
    void receivedDamaged(byte[] wire);
}
