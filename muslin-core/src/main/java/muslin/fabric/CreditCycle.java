package muslin.fabric;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import muslin.engine.Engine;
import org.jspecify.annotations.Nullable;

/**
 * A credit deadlock: lanes that each wait for buffers that packets for the next one fill.
 *
 * @param isPermanent whether no head-of-queue lifetime will break it
 */
public record CreditCycle(List<Step> steps, boolean isPermanent) {
    /** A lane of the link from a port to its peer. */
    public record Step(String port, String peer, int vl) {}

    private static final class Stuck {
        final Port port;
        final Lane lane;

        /** The lanes that the packets in this one's far buffer wait for, with the blocks that they take there. */
        final Map<Stuck, Integer> awaited = new LinkedHashMap<>();

        boolean mayMove;

        Stuck(Port port, Lane lane) {
            this.port = port;
            this.lane = lane;
        }

        /** Whether its head would fit, once all that may move has left the far buffer. */
        boolean willHaveRoom() {
            int room = Credits.BUFFER_BLOCKS;
            for (Map.Entry<Stuck, Integer> held : awaited.entrySet()) {
                room -= held.getKey().mayMove ? 0 : held.getValue();
            }
            return Credits.blocksFor(requireNonNull(lane.head)) <= room;
        }

        Stuck next() {
            return awaited.keySet().stream()
                    .filter(other -> !other.mayMove)
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** Null if there is none. It is proved from the buffers' contents, so mere congestion is never taken for one. */
    public static @Nullable CreditCycle find(List<Switch> switches) {
        Collection<Stuck> lanes = starvedLanes(switches);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Stuck lane : lanes) {
                if (!lane.mayMove && lane.willHaveRoom()) {
                    lane.mayMove = true;
                    changed = true;
                }
            }
        }
        return lanes.stream()
                .filter(lane -> !lane.mayMove)
                .findFirst()
                .map(CreditCycle::behind)
                .orElse(null);
    }

    private static Collection<Stuck> starvedLanes(List<Switch> switches) {
        var starved = new LinkedHashMap<Lane, Stuck>();
        for (Switch relay : switches) {
            for (Port port : relay.ports()) {
                for (int vl = 0; vl < Port.DATA_LANES; vl++) {
                    if (port.isStarved(vl) && port.lane(vl).head != null) {
                        starved.put(port.lane(vl), new Stuck(port, port.lane(vl)));
                    }
                }
            }
        }
        for (Stuck output : starved.values()) {
            ((Switch) output.port.node())
                    .output(output.port.number())
                    .forEachWaiting(output.lane.vl, (input, packet) -> {
                        Port sender = input.peer();
                        Stuck upstream = sender == null ? null : starved.get(sender.lane(packet.vl()));
                        if (upstream != null) {
                            upstream.awaited.merge(output, Credits.blocksFor(packet), Integer::sum);
                        }
                    });
        }
        return starved.values();
    }

    /** The cycle that a stuck lane is in, or leads to. */
    private static CreditCycle behind(Stuck start) {
        var path = new LinkedHashSet<Stuck>();
        Stuck lane = start;
        while (path.add(lane)) {
            lane = lane.next();
        }
        List<Stuck> walked = List.copyOf(path);
        List<Stuck> cycle = walked.subList(walked.indexOf(lane), walked.size());
        return new CreditCycle(
                cycle.stream()
                        .map(each -> new Step(
                                each.port.name(),
                                requireNonNull(each.port.peer()).name(),
                                each.lane.vl))
                        .toList(),
                cycle.stream().allMatch(each -> each.port.headLifePs(each.lane.vl) == Engine.NEVER));
    }
}
