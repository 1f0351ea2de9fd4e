package muslin.cluster.traffic;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.cluster.Places;
import muslin.text.Nearest;

/** Adds flows that are alike, but for their hosts, to a workload. */
public final class Patterns {
    private final Workload workload;
    private final BiFunction<Host, Host, FlowPlan> plans;

    public Patterns(Workload workload, BiFunction<Host, Host, FlowPlan> plans) {
        this.workload = workload;
        this.plans = plans;
    }

    /** Adds the hosts that a name, {@code all} or a range such as {@code node2..node9} stands for. */
    public static void addHosts(Cluster cluster, String text, List<Host> hosts) {
        hosts.addAll(hosts(cluster, text));
        if (hosts.size() > Workload.MOST_AT_ONCE) {
            throw new IllegalArgumentException("the list comes to more than " + Workload.MOST_AT_ONCE + " hosts");
        }
    }

    private static List<Host> hosts(Cluster cluster, String text) {
        if (Nearest.isSame(text, "all")) {
            return cluster.hosts();
        }
        var places = new Places(cluster);
        Matcher range =
                Pattern.compile("(?i)\\s*(node\\d+) ?\\.\\. ?(node\\d+)\\s*").matcher(text);
        if (!range.matches()) {
            return List.of(places.host(text));
        }
        int first = places.host(range.group(1)).number();
        int last = places.host(range.group(2)).number();
        if (last < first) {
            throw new IllegalArgumentException("'" + text + "' runs backwards: put the lower host first");
        }
        return cluster.hosts().subList(first - 1, last);
    }

    /** The first host writes to the second, the third to the fourth, and so on. */
    public void pairs(List<Host> hosts) {
        if (hosts.size() % 2 != 0) {
            throw new IllegalArgumentException("pairs need an even number of hosts, not " + hosts.size());
        }
        for (int i = 0; i < hosts.size(); i += 2) {
            workload.start(plans.apply(hosts.get(i), hosts.get(i + 1)));
        }
    }

    /** All hosts but the target write to it. */
    public void incast(List<Host> hosts, Host target) {
        List<Host> senders =
                hosts.stream().filter(host -> host.number() != target.number()).toList();
        if (senders.isEmpty()) {
            throw new IllegalArgumentException("an incast needs a host besides its target");
        }
        senders.forEach(sender -> workload.start(plans.apply(sender, target)));
    }

    /** Each host writes to one other, and is written to by one. */
    public void permutation(List<Host> hosts, SplittableRandom random) {
        checkGroup(hosts);
        var targets = new ArrayList<>(hosts);
        do {
            Collections.shuffle(targets, random);
        } while (IntStream.range(0, hosts.size())
                .anyMatch(i -> hosts.get(i).number() == targets.get(i).number()));
        for (int i = 0; i < hosts.size(); i++) {
            workload.start(plans.apply(hosts.get(i), targets.get(i)));
        }
    }

    /** Each host writes to all others, beginning with its successor, and to no more than so many at a time. */
    public void allToAll(List<Host> hosts, int atOnce) {
        checkGroup(hosts);
        int count = hosts.size();
        long running = (long) count * Math.min(atOnce, count - 1);
        if (running > Workload.MOST_AT_ONCE) {
            throw new IllegalArgumentException(
                    "that makes " + running + " flows at once, and the limit is " + Workload.MOST_AT_ONCE);
        }
        workload.checkRoom((long) count * (count - 1));
        for (int from = 0; from < count; from++) {
            Trigger next = Trigger.oneByOne();
            Runnable signal = next::signal;
            for (int step = 1; step < count; step++) {
                FlowPlan plan = plans.apply(hosts.get(from), hosts.get((from + step) % count));
                WriteFlow flow = step <= atOnce ? workload.start(plan) : workload.add(plan.withStartPs(0));
                flow.whenFinished(signal);
                if (step > atOnce) {
                    next.hold(flow);
                }
            }
        }
    }

    /**
     * A plan's bytes are the whole vector. In each of 2(N - 1) steps, each host writes an Nth of it to its successor,
     * once the step before has arrived from its predecessor and at its successor.
     */
    public void ringAllreduce(List<Host> hosts) {
        checkGroup(hosts);
        int count = hosts.size();
        workload.checkRoom(2L * (count - 1) * count);
        var earlier = new ArrayList<WriteFlow>();
        for (int i = 0; i < count; i++) {
            FlowPlan whole = plans.apply(hosts.get(i), hosts.get((i + 1) % count));
            earlier.add(workload.start(whole.withBytes(Math.ceilDiv(whole.bytes(), count))));
        }
        List<FlowPlan> later =
                earlier.stream().map(flow -> flow.plan().withStartPs(0)).toList();
        for (int step = 1; step < 2 * (count - 1); step++) {
            List<WriteFlow> awaited = List.copyOf(earlier);
            for (int i = 0; i < count; i++) {
                earlier.set(i, workload.add(later.get(i)));
                Trigger both = Trigger.barrier(2);
                both.hold(earlier.get(i));
                Runnable signal = both::signal;
                awaited.get(i).whenDelivered(signal);
                awaited.get((i + count - 1) % count).whenDelivered(signal);
            }
        }
    }

    private static void checkGroup(List<Host> hosts) {
        if (hosts.size() < 2) {
            throw new IllegalArgumentException("the pattern needs two hosts or more");
        }
        var seen = new BitSet();
        for (Host host : hosts) {
            if (seen.get(host.number())) {
                throw new IllegalArgumentException(host.name() + " is given twice");
            }
            seen.set(host.number());
        }
    }
}
