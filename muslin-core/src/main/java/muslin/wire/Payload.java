package muslin.wire;

/** Bytes that still lie in their sender's memory. A packet refers to a part of them instead of carrying a copy. */
public interface Payload {
    /** Changes whenever earlier references stop being valid. */
    int version();

    /** Fetches a part at once; false if the memory can no longer be read. */
    boolean read(long offset, byte[] into, int at, int length);
}
