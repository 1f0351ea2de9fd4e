package muslin.wire.ib;

import muslin.bits.Layout;
import muslin.bits.LongField;

/** The two halves of a 128-bit field. */
public record GidField(LongField prefix, LongField guid) {
    public static GidField in(Layout layout, String name, int bit) {
        return new GidField(layout.longField(name + "Prefix", bit), layout.longField(name + "Guid", bit + 64));
    }

    public Gid get(byte[] bytes, int at) {
        return new Gid(prefix.get(bytes, at), guid.get(bytes, at));
    }

    public void set(byte[] bytes, int at, Gid gid) {
        prefix.set(bytes, at, gid.prefix());
        guid.set(bytes, at, gid.guid());
    }
}
