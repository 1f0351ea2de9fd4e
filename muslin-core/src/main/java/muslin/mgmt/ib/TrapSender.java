package muslin.mgmt.ib;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.wire.Deth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.Notice;

/** Tells the subnet manager what has happened at an end port, and repeats each trap until it is repressed. */
public final class TrapSender implements MadPort.Listener, EndPort.Reporter, PortAddress.Guard {
    /** A fabric whose manager has gone must come to rest. The next manager sweeps it anyway. */
    static final int MAX_SENDS = 8;

    /** A switch reports all the links that change within this time in one trap. */
    static final long LINK_DELAY_PS = 5 * Engine.MILLISECOND;

    private static final int AT = Mad.DATA_AT;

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
    private final Node node;
    private final EndPort port;
    private final MadPort mads;
    private final Map<Integer, Trap> traps = new TreeMap<>();
    private long transaction;

    public TrapSender(Engine engine, Node node, EndPort port, MadPort mads) {
        this.engine = engine;
        this.node = node;
        this.port = port;
        this.mads = mads;
    }

    @Override
    public void linkChanged() {
        if (hasManager()) {
            raise(
                    Notice.URGENT,
                    Notice.LINK_CHANGED,
                    LINK_DELAY_PS,
                    bytes -> Notice.OfSwitch.LID.set(bytes, AT, lid()));
        }
    }

    /** A manager need not hear of itself. */
    @Override
    public void capabilitiesChanged() {
        if (hasManager() && !port.address().owns(port.address().smLid())) {
            raise(Notice.INFORMATIONAL, Notice.CAPABILITIES_CHANGED, 0, bytes -> {
                Notice.OfPort.LID.set(bytes, AT, lid());
                Notice.OfPort.CAPABILITIES.set(bytes, AT, PortView.capabilities(node, port));
                Notice.OfPort.CAPABILITIES_2.set(bytes, AT, PortView.CAPABILITIES_2);
            });
        }
    }

    @Override
    public void integrityLost(Port at) {
        if (isDue(Notice.INTEGRITY_LOST)) {
            raise(Notice.URGENT, Notice.INTEGRITY_LOST, 0, bytes -> {
                Notice.OfPort.LID.set(bytes, AT, lid());
                Notice.OfPort.PORT.set(bytes, AT, at.number());
            });
        }
    }

    void badManagementKey(Mad smp) {
        if (isDue(Notice.BAD_M_KEY)) {
            raise(Notice.SECURITY, Notice.BAD_M_KEY, 0, bytes -> describe(smp, bytes));
        }
    }

    private static void describe(Mad smp, byte[] bytes) {
        Notice.OfSmp.LID.set(bytes, AT, smp.route().dlid());
        Notice.OfSmp.METHOD.set(bytes, AT, smp.get(Mad.METHOD));
        Notice.OfSmp.ATTRIBUTE.set(bytes, AT, smp.get(Mad.ATTRIBUTE));
        Notice.OfSmp.MODIFIER.set(bytes, AT, smp.get(Mad.MODIFIER));
        Notice.OfSmp.KEY.set(bytes, AT, DirectedRoute.M_KEY.get(smp.bytes(), 0));
        if (smp.get(Mad.CLASS) == Mad.CLASS_DIRECTED) {
            int hops = Math.min(smp.get(Mad.HOP_COUNT), Notice.OfSmp.RETURN_PATH_BYTES - 1);
            Notice.OfSmp.DIRECTED.set(bytes, AT, true);
            Notice.OfSmp.DIRECTED_SLID.set(bytes, AT, smp.get(DirectedRoute.SLID));
            Notice.OfSmp.TRUNCATED.set(bytes, AT, hops < smp.get(Mad.HOP_COUNT));
            Notice.OfSmp.HOP_COUNT.set(bytes, AT, hops);
            System.arraycopy(
                    smp.bytes(), DirectedRoute.RETURN_PATH_AT, bytes, AT + Notice.OfSmp.RETURN_PATH_AT, hops + 1);
        }
    }

    @Override
    public void badPkey(Packet packet) {
        if (isDue(Notice.BAD_PKEY)) {
            raise(Notice.SECURITY, Notice.BAD_PKEY, 0, bytes -> describe(packet, Pkey.of(packet), bytes));
        }
    }

    @Override
    public void badQkey(Packet packet) {
        if (isDue(Notice.BAD_QKEY)) {
            int qkey = Deth.QKEY.get(packet.headers, packet.extensionAt());
            raise(Notice.SECURITY, Notice.BAD_QKEY, 0, bytes -> describe(packet, qkey, bytes));
        }
    }

    private static void describe(Packet packet, int key, byte[] bytes) {
        Notice.OfPacket.SOURCE_LID.set(bytes, AT, packet.slid());
        Notice.OfPacket.DESTINATION_LID.set(bytes, AT, packet.dlid());
        Notice.OfPacket.KEY.set(bytes, AT, key);
        Notice.OfPacket.SL.set(bytes, AT, packet.sl());
        Notice.OfPacket.DESTINATION_QPN.set(bytes, AT, packet.destinationQpn());
        if (packet.opcode().extensions().contains(Deth.LAYOUT)) {
            Notice.OfPacket.SOURCE_QPN.set(bytes, AT, Deth.SOURCE_QPN.get(packet.headers, packet.extensionAt()));
        }
        if (packet.isGlobal()) {
            int gidsAt = Grh.SOURCE_PREFIX.bit() / 8;
            System.arraycopy(
                    packet.headers, Lrh.BYTES + gidsAt, bytes, AT + Notice.OfPacket.GIDS_AT, Grh.BYTES - gidsAt);
        }
    }

    @Override
    public void partitionEnforced(Port at, Packet packet) {
        if (isDue(Notice.BAD_PKEY_AT_SWITCH)) {
            raise(Notice.SECURITY, Notice.BAD_PKEY_AT_SWITCH, 0, bytes -> {
                Notice.OfRelayedPacket.VALID.set(bytes, AT, Notice.OfRelayedPacket.LINK_HEADERS_ARE_VALID);
                Notice.OfPacket.SOURCE_LID.set(bytes, AT, packet.slid());
                Notice.OfPacket.DESTINATION_LID.set(bytes, AT, packet.dlid());
                Notice.OfRelayedPacket.PKEY.set(bytes, AT, Pkey.of(packet));
                Notice.OfRelayedPacket.SL.set(bytes, AT, packet.sl());
                Notice.OfRelayedPacket.SWITCH_LID.set(bytes, AT, lid());
                Notice.OfRelayedPacket.PORT.set(bytes, AT, at.number());
            });
        }
    }

    private int lid() {
        return port.address().lid();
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
                && (last == null || (!last.timer.isRunning() && engine.nowPs() - last.sentPs >= repeatPs()));
    }

    /** Takes the place of an earlier trap of the same number. */
    private void raise(int type, int number, long delayPs, Consumer<byte[]> details) {
        byte[] bytes = Mad.request(Mad.CLASS_SUBNET, 1, Mad.TRAP, Notice.ID, ++transaction);
        Notice.GENERIC.set(bytes, AT, true);
        Notice.TYPE.set(bytes, AT, type);
        Notice.PRODUCER.set(bytes, AT, SubnetAgent.typeOf(node));
        Notice.TRAP.set(bytes, AT, number);
        Notice.ISSUER_LID.set(bytes, AT, lid());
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
