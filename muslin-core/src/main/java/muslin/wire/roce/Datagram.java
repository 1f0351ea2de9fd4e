package muslin.wire.roce;

import java.nio.ByteBuffer;

/** A UDP payload in a buffer, and what a socket says of the headers that it came with. It is filled in anew for each. */
public final class Datagram {
    public final ByteBuffer buffer;
    public final int destination;
    public int at;
    public int length;
    public int source;
    public int sourcePort;
    public int typeOfService;
    public int timeToLive;

    /** No socket tells it: decoding does. */
    public int identification;

    public Datagram(ByteBuffer buffer, int destination) {
        this.buffer = buffer;
        this.destination = destination;
    }
}
