package muslin.wire.roce;

/** What a frame says that a packet in the model does not. It is filled in anew for each frame. */
public final class Envelope {
    public long sourceMac;
    public long destinationMac;
    public int identification;
    public int sourcePort;
}
