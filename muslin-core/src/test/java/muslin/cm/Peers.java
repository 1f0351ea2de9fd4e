package muslin.cm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Host;
import muslin.cluster.TopologySpec;
import muslin.engine.Engine;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;
import muslin.wire.ib.Cm;
import muslin.wire.ib.Gid;
import muslin.wire.ib.PathRecord;
import muslin.wire.ib.Sa;

/** Hosts of a three-level fat tree in virtual time, with a record of the MADs that they send, and a way to lose some. */
final class Peers {
    static final long SERVICE = PortSpace.TCP.serviceId(7000);

    /** Keeps what it is told. */
    static final class Answers<T> implements SaClient.Answer<T> {
        final List<T> values = new ArrayList<>();
        final List<Integer> errors = new ArrayList<>();

        @Override
        public void received(T value) {
            values.add(value);
        }

        @Override
        public void failed(int errno) {
            errors.add(errno);
        }
    }

    /** One host. It offers {@link #SERVICE}, and leaves the answers to the test. */
    final class Peer implements MadPort, Conversation.Owner {
        final PortAddress address;
        final ConnectionManager manager;
        final SaClient sa;
        final Memberships memberships;
        final List<Conversation> requests = new ArrayList<>();
        Terms told = Terms.NONE;
        private final List<String> events = new ArrayList<>();
        final MadPort mads;

        Peer(int number) {
            Host host = cluster.hosts().get(number - 1);
            mads = host.mads().getFirst();
            address = host.ports().getFirst().address();
            manager =
                    new ConnectionManager(engine, this, address, host.adapter().guid(), this::offer);
            sa = new SaClient(engine, this, address);
            memberships = new Memberships(sa);
        }

        Answers<Path> findPath(Gid destination) {
            var answers = new Answers<Path>();
            sa.findPath(destination, SERVICE, 0, 2 * Engine.SECOND, answers);
            settle();
            return answers;
        }

        Path pathTo(Peer other) {
            return findPath(Gid.of(other.address)).values.getFirst();
        }

        /** Since the last call. */
        void expectEvents(String expected) {
            expect(events, expected);
        }

        private void offer(long serviceId, Terms peers, Conversation request) {
            if (serviceId == SERVICE) {
                told = peers;
                request.reportTo(this);
                requests.add(request);
            } else {
                request.reject(Cm.REJECT_SERVICE_ID, new byte[0]);
            }
        }

        @Override
        public void on(CmEvent event, int status, Terms peers) {
            events.add(event + (status == 0 ? "" : ":" + status));
            told = peers;
        }

        @Override
        public void send(Mad mad) {
            String name = nameOf(mad);
            boolean lost = toLose.remove(name);
            wire.add(lost ? "(" + name + ")" : name);
            if (!lost) {
                mads.send(mad);
            }
        }

        @Override
        public void listen(Listener listener) {
            mads.listen(listener);
        }
    }

    final Engine engine = new Engine();
    final Cluster cluster =
            new Cluster(engine, ClusterOptions.of(TopologySpec.parse("fat-tree:radix=4,levels=3")), Engine.MICROSECOND);
    private final List<String> wire = new ArrayList<>();
    private final List<String> toLose = new ArrayList<>();

    Peer on(int host) {
        return new Peer(host);
    }

    void lose(String name, int times) {
        toLose.addAll(Collections.nCopies(times, name));
    }

    /** Long enough for any MAD to arrive, and too short for any time-out. */
    void settle() {
        engine.advance(Engine.MILLISECOND);
    }

    void pass(int seconds) {
        engine.advance(seconds * Engine.SECOND);
    }

    /** What the hosts have sent since the last call, with the lost in brackets. */
    void expectWire(String expected) {
        expect(wire, expected);
    }

    private void expect(List<String> record, String expected) {
        settle();
        assertEquals(expected, String.join(" ", record));
        record.clear();
    }

    private static String nameOf(Mad mad) {
        if (mad.get(Mad.CLASS) != Sa.CLASS) {
            return String.valueOf(Messages.kindOf(mad));
        }
        return mad.get(Mad.ATTRIBUTE) == PathRecord.ID ? "PATH" : mad.get(Mad.METHOD) == Mad.SET ? "JOIN" : "LEAVE";
    }
}
