package muslin.bits;

/** Any field of a layout, for code that walks layouts. The packet path calls the concrete types. */
public sealed interface Member permits Field, LongField {
    String name();

    int bit();

    int width();

    long read(byte[] bytes, int at);

    void write(byte[] bytes, int at, long value);
}
