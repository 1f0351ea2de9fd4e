package muslin.mgmt;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.EndPort;
import muslin.fabric.Port;
import muslin.wire.Deth;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.Notice;
import muslin.wire.opa.OpaNotice;

/** Tells the subnet manager what has happened at an end port, and repeats each trap until it is repressed. */
public final class TrapSender implements MadPort.Listener, EndPort.Reporter, PortAddress.Guard {
    /** A fabric whose manager has gone must come to rest. The next manager sweeps it anyway. */
    static final int MAX_SENDS = 8;

    /** A switch reports all the links that change within this time in one trap. */
    static final long LINK_DELAY_PS = 5 * Engine.MILLISECOND;

    /** The latest trap of one number. */
    private final class Trap {
        final Timer timer = new Timer(engine, this::send);
        byte[] bytes = {};
        int sendsLeft;
        long sentPs;

        void send() {
            sentPs = engine.nowPs();
            if (--sendsLeft > 0) {
                timer.start(repeatPs());
            }
            PortAddress address = port.address();
            DirectedRoute.M_KEY.set(bytes, 0, port.managementKey().key());
            mads.send(new Mad(bytes.clone(), Route.local(address.port(), address.smLid(), 0), Mad.SUBNET_QPN, 0, 0));
        }
    }

    private final Engine engine;
    private final Notices notices;
    private final EndPort port;
    private final MadPort mads;
    private final Map<Integer, Trap> traps = new TreeMap<>();
    private long transaction;

    public TrapSender(Engine engine, EndPort port, MadPort mads, Notices notices) {
        this.engine = engine;
        this.notices = notices;
        this.port = port;
        this.mads = mads;
    }

    @Override
    public void linkChanged() {
        if (hasManager()) {
            raise(Notice.URGENT, Notice.LINK_CHANGED, LINK_DELAY_PS, notices::describeSender);
        }
    }

    @Override
    public void rateChanged() {
        if (hasManager() && notices.tellsOfWidths()) {
            raise(Notice.INFORMATIONAL, OpaNotice.WIDTH_CHANGED, LINK_DELAY_PS, notices::describeSender);
        }
    }

    /** A manager need not hear of itself. */
    @Override
    public void capabilitiesChanged() {
        if (hasManager() && !port.address().owns(port.address().smLid())) {
            raise(Notice.INFORMATIONAL, Notice.CAPABILITIES_CHANGED, 0, notices::describeCapabilities);
        }
    }

    @Override
    public void integrityLost(Port at) {
        if (isDue(Notice.INTEGRITY_LOST)) {
            raise(Notice.URGENT, Notice.INTEGRITY_LOST, 0, bytes -> notices.describePort(bytes, at));
        }
    }

    void badManagementKey(Mad smp) {
        if (isDue(Notice.BAD_M_KEY)) {
            raise(Notice.SECURITY, Notice.BAD_M_KEY, 0, bytes -> notices.describeSmp(bytes, smp));
        }
    }

    @Override
    public void badPkey(Packet packet) {
        if (isDue(Notice.BAD_PKEY)) {
            raise(Notice.SECURITY, Notice.BAD_PKEY, 0, bytes -> notices.describePacket(bytes, packet, Pkey.of(packet)));
        }
    }

    @Override
    public void badQkey(Packet packet) {
        if (isDue(Notice.BAD_QKEY)) {
            int qkey = Deth.QKEY.get(packet.headers, packet.extensionAt());
            raise(Notice.SECURITY, Notice.BAD_QKEY, 0, bytes -> notices.describePacket(bytes, packet, qkey));
        }
    }

    @Override
    public void partitionEnforced(Port at, Packet packet) {
        if (isDue(Notice.BAD_PKEY_AT_SWITCH)) {
            raise(Notice.SECURITY, Notice.BAD_PKEY_AT_SWITCH, 0, bytes -> notices.describeRelayed(bytes, at, packet));
        }
    }

    private boolean hasManager() {
        return port.address().smLid() != 0;
    }

    private long repeatPs() {
        return TimeoutCode.durationPs(port.address().subnetTimeout());
    }

    /** A flood of bad packets makes one trap in each subnet time-out. */
    private boolean isDue(int number) {
        Trap last = traps.get(number);
        return hasManager()
                && (last == null
                        || (!last.timer.isRunning() && engine.leftPs(last.sentPs + repeatPs(), repeatPs()) == 0));
    }

    /** Takes the place of an earlier trap of the same number. */
    private void raise(int type, int number, long delayPs, Consumer<byte[]> details) {
        byte[] bytes = notices.blank(type, number, ++transaction);
        details.accept(bytes);
        Trap trap = traps.computeIfAbsent(number, _ -> new Trap());
        trap.bytes = bytes;
        if (trap.sendsLeft < MAX_SENDS) {
            trap.sendsLeft = MAX_SENDS;
            trap.timer.start(delayPs);
        }
    }

    /** The repress of a trap that was sent twice, or replaced, is swallowed too. */
    @Override
    public boolean take(Mad mad) {
        if (!mad.isSubnetManagement() || mad.get(Mad.METHOD) != Mad.TRAP_REPRESS) {
            return false;
        }
        for (Trap trap : traps.values()) {
            if (Mad.TRANSACTION.get(trap.bytes, 0) == Mad.TRANSACTION.get(mad.bytes(), 0)) {
                trap.sendsLeft = 0;
                trap.timer.cancel();
            }
        }
        return true;
    }
}
