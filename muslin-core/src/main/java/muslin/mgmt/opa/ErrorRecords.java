package muslin.mgmt.opa;

import java.nio.ByteBuffer;
import java.util.List;
import muslin.fabric.FirstErrors;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.Switch;

/** A port's part of ErrorInfo. Nothing here is uncorrectable or wrongly configured, so the last two records are never valid. */
final class ErrorRecords {
    static final int BYTES = 72;

    private record Kind(PortCounter counter, int at) {}

    /** In the order of the mask, from its highest bit down. */
    private static final List<Kind> KINDS = List.of(
            new Kind(PortCounter.RCV_ERRORS, 8),
            new Kind(PortCounter.EXCESSIVE_BUFFER_OVERRUNS, 32),
            new Kind(PortCounter.XMIT_CONSTRAINT_ERRORS, 40),
            new Kind(PortCounter.RCV_CONSTRAINT_ERRORS, 48),
            new Kind(PortCounter.RCV_SWITCH_RELAY_ERRORS, 56));

    private static final int VALID = 0x80;
    private static final int LOOPED = 2;
    private static final int WITHOUT_LANE = 3;

    private ErrorRecords() {}

    /** Clears the records in the mask, and writes the others. */
    static void answer(Port port, int toClear, ByteBuffer records) {
        for (int i = 0; i < KINDS.size(); i++) {
            Kind kind = KINDS.get(i);
            if (toClear << i < 0) {
                port.ledger().firstErrors().clear(kind.counter);
            }
            FirstErrors.Culprit culprit = port.ledger().firstErrors().get(kind.counter);
            if (culprit != null) {
                put(port, culprit, records.position(kind.at));
            }
        }
    }

    private static void put(Port port, FirstErrors.Culprit packet, ByteBuffer record) {
        switch (packet.reason()) {
            case BUFFER_OVERRUN -> record.put((byte) (VALID | packet.channel() << 2));
            case PARTITION_INBOUND, PARTITION_OUTBOUND ->
                record.putInt(VALID << 24 | packet.pkey()).putInt(packet.slid());
            case DLID_MAPPING ->
                record.putInt(VALID << 24 | packet.slid()).putInt(packet.channel() << 24 | packet.dlid());
            case LOOPING ->
                record.putInt((VALID | LOOPED) << 24 | packet.slid()).putInt(port.number() << 24 | packet.dlid());
            case VL_MAPPING ->
                record.putInt((VALID | WITHOUT_LANE) << 24 | packet.slid())
                        .putInt(((Switch) port.node()).route(packet.dlid()) << 24 | packet.channel() << 16);
            default -> record.put((byte) VALID);
        }
    }
}
