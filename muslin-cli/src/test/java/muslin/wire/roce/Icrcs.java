package muslin.wire.roce;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import muslin.wire.Bth;
import muslin.wire.Packet;

/** Gets the fuzzer's frames past their check. */
public final class Icrcs {
    private Icrcs() {}

    /** A copy with the right ICRC, if the frame is long enough to have one. */
    public static byte[] sealed(byte[] frame) {
        byte[] copy = frame.clone();
        int icrcAt = copy.length - Packet.ICRC_BYTES;
        if (icrcAt >= EthernetHeader.BYTES
                && icrcAt >= EthernetHeader.BYTES + RoceCodec.ipBytes(copy) + Udp.BYTES + Bth.BYTES) {
            ByteBuffer.wrap(copy)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(icrcAt, new Icrc().start(copy, icrcAt).value());
        }
        return copy;
    }
}
