package muslin.mgmt.ib;

import static java.util.Objects.requireNonNull;

import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Bth;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.Notice;
import org.jspecify.annotations.Nullable;

/** Tells the subnet manager of a bad P_Key, and repeats that until it is repressed. One trap is out at a time. */
public final class TrapSender implements MadPort.Listener {
    private static final long REPEAT_PS = TimeoutCode.durationPs(PortView.TIMEOUT_CODE);

    private final PortAddress address;
    private final MadPort mads;
    private final Timer repeat;
    private byte @Nullable [] trap;
    private long transaction;

    public TrapSender(Engine engine, PortAddress address, MadPort mads) {
        this.address = address;
        this.mads = mads;
        repeat = new Timer(engine, this::send);
    }

    public void badPkey(Packet packet) {
        if (trap != null || address.smLid() == 0) {
            return;
        }
        byte[] bytes = Mad.request(Mad.CLASS_SUBNET, 1, Mad.TRAP, Notice.ID, ++transaction);
        Notice.GENERIC.set(bytes, Mad.DATA_AT, true);
        Notice.TYPE.set(bytes, Mad.DATA_AT, Notice.SECURITY);
        Notice.PRODUCER.set(bytes, Mad.DATA_AT, address.port() == 0 ? NodeInfo.TYPE_SWITCH : NodeInfo.TYPE_ADAPTER);
        Notice.TRAP.set(bytes, Mad.DATA_AT, Notice.BAD_PKEY);
        Notice.ISSUER_LID.set(bytes, Mad.DATA_AT, address.lid());
        Notice.SOURCE_LID.set(bytes, Mad.DATA_AT, packet.slid());
        Notice.DESTINATION_LID.set(bytes, Mad.DATA_AT, packet.dlid());
        Notice.KEY.set(bytes, Mad.DATA_AT, Bth.PKEY.get(packet.headers, packet.bthAt()));
        Notice.SL.set(bytes, Mad.DATA_AT, packet.sl());
        Notice.DESTINATION_QPN.set(bytes, Mad.DATA_AT, Bth.DESTINATION_QPN.get(packet.headers, packet.bthAt()));
        trap = bytes;
        send();
    }

    private void send() {
        Route toManager = Route.local(address.port(), address.smLid(), 0);
        mads.send(new Mad(requireNonNull(trap).clone(), toManager, Mad.SUBNET_QPN, 0, 0));
        repeat.start(REPEAT_PS);
    }

    @Override
    public boolean take(Mad mad) {
        boolean represses = mad.isSubnetManagement()
                && mad.get(Mad.METHOD) == Mad.TRAP_REPRESS
                && Mad.TRANSACTION.get(mad.bytes(), 0) == transaction;
        if (represses) {
            trap = null;
            repeat.cancel();
        }
        return represses;
    }
}
