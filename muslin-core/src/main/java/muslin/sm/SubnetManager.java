package muslin.sm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.Grh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;
import muslin.wire.ib.SmInfo;
import org.jspecify.annotations.Nullable;

/** Gives out LIDs, routes the switches and activates the links. It lives at one end port, where it answers SMInfo. */
public final class SubnetManager {
    /** From a link's change to the sweep that deals with it. */
    public static final long SWEEP_DELAY_PS = Engine.MILLISECOND;

    private record Block(int lid, int lmc) {}

    private final List<Node> nodes;
    private final List<Switch> switches = new ArrayList<>();
    private final SubnetAdministrator administrator;
    private final Timer sweep;
    private final EndPort home;
    private final MadPort mads;
    private int activity;
    private boolean inCharge = true;
    private Map<EndPort, Integer> wantedLmcs = Map.of();

    /** The cables and LIDs that the tables were made for. */
    private List<@Nullable Object> routedFor = List.of();

    public SubnetManager(Engine engine, List<Node> nodes, EndPort home, MadPort mads, Attributes attributes) {
        administrator = new SubnetAdministrator(engine, nodes, home, mads, attributes, this::describe);
        sweep = new Timer(engine, this::sweep);
        this.nodes = nodes;
        this.home = home;
        this.mads = mads;
    }

    /** Ports keep the LIDs that they have. The others get theirs in the order of the nodes, with the given LMC or 0. */
    public void start(Map<EndPort, Integer> lmcs) {
        wantedLmcs = lmcs;
        for (Node node : nodes) {
            if (node instanceof Switch relay) {
                switches.add(relay);
            }
        }
        sweep();
        Consumer<Port> watcher = this::notice;
        nodes.forEach(node -> node.watch(watcher));
        home.hostManager(true);
        mads.listen(mad -> inCharge && (take(mad) || administrator.take(mad)));
    }

    public boolean isInCharge() {
        return inCharge;
    }

    /** For good. The ports keep their LIDs, and wait in Init for another manager. */
    public void resign() {
        inCharge = false;
        sweep.cancel();
        home.hostManager(false);
        for (Node node : nodes) {
            node.endPorts().forEach(port -> port.address().setSmLid(0));
        }
        allPorts().forEach(Port::awaitManager);
    }

    /** Returns what SMInfo's ActCount has come to. */
    public int countActivity() {
        return ++activity;
    }

    private Stream<Port> allPorts() {
        return Stream.concat(
                nodes.stream().flatMap(node -> node.ports().stream()),
                switches.stream().map(Switch::ownPort));
    }

    private void notice(Port port) {
        if (port.state() == PortState.DOWN || port.state() == PortState.INIT) {
            sweepSoon();
        }
    }

    /** For a change that no link announces, such as another LID. */
    public void sweepSoon() {
        if (inCharge && !sweep.isRunning()) {
            sweep.start(SWEEP_DELAY_PS);
        }
    }

    private void sweep() {
        int topLid = giveLids();
        List<@Nullable Object> now = routingInputs();
        if (!now.equals(routedFor)) {
            routedFor = now;
            Routing.route(switches, topLid);
        }
        allPorts().forEach(port -> {
            port.advanceTo(PortState.ARMED);
            port.advanceTo(PortState.ACTIVE);
        });
        administrator.linksChanged();
    }

    /** Of two ports with one LID the first keeps it. Returns the highest LID. */
    private int giveLids() {
        var space = new LidSpace();
        var blocks = new LinkedHashMap<EndPort, Block>();
        var needy = new ArrayList<EndPort>();
        for (Node node : nodes) {
            for (EndPort port : node.endPorts()) {
                PortAddress address = port.address();
                if (space.take(address.lid(), address.lmc())) {
                    blocks.put(port, new Block(address.lid(), address.lmc()));
                } else if (address.lid() != 0
                        || node instanceof Switch
                        || port.equals(home)
                        || node.port(address.port()).peer() != null) {
                    needy.add(port);
                }
            }
        }
        for (EndPort port : needy) {
            int lmc = wantedLmcs.getOrDefault(port, 0);
            int lid = space.takeFresh(lmc);
            blocks.put(port, lid != 0 ? new Block(lid, lmc) : new Block(space.takeFresh(0), 0));
        }
        int ownLid = requireNonNull(blocks.get(home)).lid;
        blocks.forEach((port, block) -> port.address().assign(Grh.LINK_LOCAL_PREFIX, block.lid, block.lmc, ownLid));
        return space.top();
    }

    private List<@Nullable Object> routingInputs() {
        var inputs = new ArrayList<@Nullable Object>();
        for (Switch relay : switches) {
            relay.ports().forEach(port -> inputs.add(SwitchGraph.routedPeer(port)));
        }
        for (Node node : nodes) {
            node.endPorts()
                    .forEach(port -> inputs.add(
                            new Block(port.address().lid(), port.address().lmc())));
        }
        return inputs;
    }

    private boolean take(Mad mad) {
        if (mad.isSubnetManagement() && !mad.isResponse() && mad.get(Mad.METHOD) == Mad.TRAP) {
            Mad.METHOD.set(mad.bytes(), 0, Mad.TRAP_REPRESS);
            mads.send(mad);
            return true;
        }
        boolean asksForSmInfo = mad.isSubnetManagement()
                && !mad.isOmniPath()
                && !mad.isResponse()
                && mad.get(Mad.METHOD) == Mad.GET
                && mad.get(Mad.ATTRIBUTE) == SmInfo.ID;
        if (asksForSmInfo) {
            byte[] bytes = mad.bytes();
            Arrays.fill(bytes, Mad.DATA_AT, Mad.DATA_AT + SmInfo.LAYOUT.bytes(), (byte) 0);
            countActivity();
            describe(bytes, Mad.DATA_AT);
            mads.send(mad.answered(Mad.OK));
        }
        return asksForSmInfo;
    }

    private void describe(byte[] bytes, int at) {
        SmInfo.GUID.set(bytes, at, home.address().guid());
        SmInfo.ACTIVITY.set(bytes, at, activity);
        SmInfo.STATE.set(bytes, at, SmInfo.MASTER);
    }
}
