package muslin.transport;

import muslin.wire.Opcode;

/** The transport services. */
public enum QpType {
    RC(Opcode.TRANSPORT_RC),
    UC(Opcode.TRANSPORT_UC),
    UD(Opcode.TRANSPORT_UD);

    final int opcodeBits;

    QpType(int opcodeBits) {
        this.opcodeBits = opcodeBits;
    }

    /** The service type, as opcodes and management number it. */
    public int code() {
        return opcodeBits >>> 5;
    }
}
