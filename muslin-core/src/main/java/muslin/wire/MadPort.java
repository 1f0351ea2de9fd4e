package muslin.wire;

/** Sends and receives MADs at one end port. */
public interface MadPort {
    /** Is offered each arriving MAD that no earlier listener took. */
    interface Listener {
        boolean take(Mad mad);
    }

    /** Takes over the MAD's bytes. Like any datagram, it may be lost. */
    void send(Mad mad);

    void listen(Listener listener);
}
