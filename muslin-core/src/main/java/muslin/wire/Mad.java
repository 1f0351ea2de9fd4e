package muslin.wire;

import java.util.Arrays;
import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.Rmpp;
import org.jspecify.annotations.Nullable;

/**
 * A management datagram and the other end's address: where it goes, or where it came from. A directed-route MAD
 * leaves or entered by the route's port.
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are edited in place as a MAD is routed and answered.
public record Mad(byte[] bytes, Route route, int peerQpn, int qkey, int pkeyIndex) {
    /** Of every InfiniBand MAD. */
    public static final int BYTES = 256;

    /** An Omni-Path MAD has any length up to this. */
    public static final int LONGEST_BYTES = 2048;

    /** Omni-Path's base version, and that of its classes. */
    public static final int OMNI_PATH_VERSION = 0x80;

    public static final Layout HEADER = new Layout("MAD", 24);
    public static final Field BASE_VERSION = HEADER.field("BaseVersion", 0, 8);
    public static final Field CLASS = HEADER.field("MgmtClass", 8, 8);
    public static final Field CLASS_VERSION = HEADER.field("ClassVersion", 16, 8);
    public static final Field RESPONSE = HEADER.field("R", 24, 1);
    public static final Field METHOD = HEADER.field("Method", 25, 7);
    public static final Field RETURNING = HEADER.field("D", 32, 1);
    public static final Field STATUS = HEADER.field("Status", 33, 15);
    public static final Field HOP_POINTER = HEADER.field("HopPointer", 48, 8);
    public static final Field HOP_COUNT = HEADER.field("HopCount", 56, 8);
    public static final LongField TRANSACTION = HEADER.longField("TransactionID", 64);
    public static final Field ATTRIBUTE = HEADER.field("AttributeID", 128, 16);
    public static final Field MODIFIER = HEADER.field("AttributeModifier", 160, 32);

    public static final int CLASS_SUBNET = 0x01;
    public static final int CLASS_PERFORMANCE = 0x04;
    private static final int CLASS_BASEBOARD = 0x05;
    public static final int CLASS_DIRECTED = 0x81;

    public static final int GET = 0x01;
    public static final int SET = 0x02;
    public static final int TRAP = 0x05;
    public static final int TRAP_REPRESS = 0x07;

    public static final int OK = 0;
    public static final int BAD_VERSION = 0x04;
    public static final int UNSUPPORTED_METHOD = 0x08;
    public static final int UNSUPPORTED_ATTRIBUTE = 0x0C;
    public static final int INVALID_VALUE = 0x1C;

    /** Where the attribute starts in a subnet or performance MAD. */
    public static final int DATA_AT = 64;

    public static final int SUBNET_QPN = 0;
    public static final int GENERAL_QPN = 1;
    public static final int GENERAL_QKEY = 0x8001_0000;

    /** The bytes of a request, blank beyond the common header. */
    public static byte[] request(int managementClass, int classVersion, int method, int attribute, long transaction) {
        byte[] bytes = new byte[BYTES];
        BASE_VERSION.set(bytes, 0, 1);
        CLASS.set(bytes, 0, managementClass);
        CLASS_VERSION.set(bytes, 0, classVersion);
        METHOD.set(bytes, 0, method);
        ATTRIBUTE.set(bytes, 0, attribute);
        TRANSACTION.set(bytes, 0, transaction);
        return bytes;
    }

    /** A MAD for QP1 at the route's end. */
    public static Mad general(byte[] bytes, Route route, int pkeyIndex) {
        return new Mad(bytes, route, GENERAL_QPN, GENERAL_QKEY, pkeyIndex);
    }

    public int get(Field field) {
        return field.get(bytes, 0);
    }

    public static boolean isSubnetClass(int managementClass) {
        return managementClass == CLASS_SUBNET || managementClass == CLASS_DIRECTED;
    }

    public boolean isSubnetManagement() {
        return isSubnetClass(get(CLASS));
    }

    public boolean isOmniPath() {
        return get(BASE_VERSION) == OMNI_PATH_VERSION;
    }

    /** How long a single MAD of this one's version may be. */
    public int capacity() {
        return isOmniPath() ? LONGEST_BYTES : BYTES;
    }

    /** How short it may be: Omni-Path's need only the headers of their class. */
    public int leastBytes() {
        int managementClass = get(CLASS);
        if (!isOmniPath()) {
            return BYTES;
        }
        return switch (managementClass) {
            case CLASS_SUBNET, CLASS_DIRECTED -> DirectedRoute.omniPathDataAt(managementClass);
            case CLASS_PERFORMANCE -> HEADER.bytes();
            default -> Rmpp.serves(managementClass) ? Rmpp.dataAt(managementClass) : BYTES;
        };
    }

    public boolean isResponse() {
        return get(RESPONSE) != 0
                || get(METHOD) == TRAP_REPRESS
                || (get(CLASS) == CLASS_BASEBOARD && (get(MODIFIER) & 1) != 0);
    }

    public boolean isGetOrSet() {
        return !isResponse() && (get(METHOD) == GET || get(METHOD) == SET);
    }

    /** Other bytes, for the same address. */
    public Mad with(byte[] other) {
        return new Mad(other, route, peerQpn, qkey, pkeyIndex);
    }

    public Mad via(Route other) {
        return new Mad(bytes, other, peerQpn, qkey, pkeyIndex);
    }

    /** Turns this request into its GetResp, addressed to the sender. */
    public Mad answered(int status) {
        RESPONSE.set(bytes, 0, true);
        METHOD.set(bytes, 0, GET);
        RETURNING.set(bytes, 0, get(CLASS) == CLASS_DIRECTED);
        STATUS.set(bytes, 0, status);
        return this;
    }

    public Packet toPacket(PacketPool pool, PortAddress from) {
        Packet packet = pool.take(Opcode.UD_SEND.code(), route.global() != null, bytes.length);
        byte[] headers = packet.headers;
        from.address(packet, route);
        if (route.dlid() == Lrh.PERMISSIVE_LID) {
            Lrh.SLID.set(headers, 0, Lrh.PERMISSIVE_LID);
        }
        Lrh.VL.set(headers, 0, isSubnetManagement() ? Lrh.MANAGEMENT_VL : 0);
        Bth.PKEY.set(headers, packet.bthAt(), isSubnetManagement() ? Pkey.DEFAULT : from.pkey(pkeyIndex));
        Bth.DESTINATION_QPN.set(headers, packet.bthAt(), peerQpn);
        Deth.QKEY.set(headers, packet.extensionAt(), qkey);
        Deth.SOURCE_QPN.set(headers, packet.extensionAt(), isSubnetManagement() ? SUBNET_QPN : GENERAL_QPN);
        System.arraycopy(bytes, 0, packet.heldPayload(), 0, bytes.length);
        return packet;
    }

    /** The MAD in a packet for QP0 or QP1, or null if the packet's form, lane or keys are wrong. */
    public static @Nullable Mad from(Packet packet, PortAddress at, int arrivalPort) {
        int length = packet.payloadBytes();
        if (packet.opcode() != Opcode.UD_SEND
                || length < HEADER.bytes()
                || length > at.longestMad()
                || !packet.fetchPayload()) {
            return null;
        }
        byte[] headers = packet.headers;
        int qpn = Bth.DESTINATION_QPN.get(headers, packet.bthAt());
        int qkey = Deth.QKEY.get(headers, packet.extensionAt());
        int pkeyIndex = qpn == SUBNET_QPN
                ? Math.max(0, at.pkeyIndexOf(Pkey.DEFAULT))
                : at.pkeyIndexOf(Bth.PKEY.get(headers, packet.bthAt()));
        if (pkeyIndex < 0) {
            at.countPkeyViolation(packet);
            return null;
        }
        if (qpn == GENERAL_QPN && qkey != GENERAL_QKEY) {
            at.countQkeyViolation(packet);
            return null;
        }
        var mad = new Mad(
                Arrays.copyOf(packet.heldPayload(), length),
                at.returnRoute(packet, arrivalPort),
                Deth.SOURCE_QPN.get(headers, packet.extensionAt()),
                qkey,
                pkeyIndex);
        boolean subnet = mad.isSubnetManagement();
        boolean whole = length >= mad.leastBytes() && length <= mad.capacity();
        return whole && qpn == (subnet ? SUBNET_QPN : GENERAL_QPN) && subnet == (packet.vl() == Lrh.MANAGEMENT_VL)
                ? mad
                : null;
    }
}
