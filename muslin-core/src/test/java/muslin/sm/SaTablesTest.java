package muslin.sm;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.bits.Field;
import muslin.bits.LongField;
import muslin.bits.Member;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.TopologySpec;
import muslin.engine.Engine;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.mad.Messenger;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.ib.Gid;
import muslin.wire.ib.GidField;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PathRecord;
import muslin.wire.ib.Sa;
import muslin.wire.ib.SaRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries on the wire to the built-in SA, in virtual time. */
class SaTablesTest {
    private static final int PARTITION = 0x0123;
    private static final int RATE_10 = 3;
    private static final int RATE_100 = 16;
    private static final int RATE_200 = 17;

    /** A request that is being filled in. */
    private final class Request {
        final SaRecord kind;
        final byte[] bytes;

        Request(int method, SaRecord kind) {
            this.kind = kind;
            bytes = Mad.request(Sa.CLASS, Sa.VERSION, method, kind.id(), ++transactions);
        }

        Request with(Member field, long value) {
            field.write(bytes, Sa.AT, value);
            Sa.COMPONENTS.set(bytes, 0, Sa.COMPONENTS.get(bytes, 0) | kind.component(field.bit()));
            return this;
        }

        Request with(GidField field, Gid gid) {
            field.set(bytes, Sa.AT, gid);
            return with(field.prefix(), gid.prefix());
        }

        Request trusted() {
            Sa.SM_KEY.set(bytes, 0, 1);
            return this;
        }

        Mad askFrom(int host, long patiencePs) {
            var answers = new ArrayList<Mad>();
            MadPort mads = cluster.hosts().get(host - 1).mads().getFirst();
            var client = new Messenger(engine, mads, true, answers::add);
            long own = Mad.TRANSACTION.get(bytes, 0);
            mads.listen(mad -> Mad.TRANSACTION.get(mad.bytes(), 0) == own && client.take(mad));
            client.send(Mad.general(bytes, Route.local(1, address(host).smLid(), 0), 0), patiencePs, 0, () -> {});
            engine.advance(patiencePs);
            return answers.getFirst();
        }

        int status(int host) {
            return askFrom(host, Engine.MILLISECOND).get(Mad.STATUS);
        }

        /** One field of each record that node1 is given. */
        List<Integer> column(Field field) {
            Mad answer = askFrom(1, Engine.SECOND);
            assertEquals(Mad.OK, answer.get(Mad.STATUS));
            return IntStream.iterate(Sa.AT, at -> at < answer.bytes().length, at -> at + kind.bytes())
                    .mapToObj(at -> field.get(answer.bytes(), at))
                    .toList();
        }
    }

    private final Engine engine = new Engine();
    private Cluster cluster = build("star:4");
    private int transactions;

    private Cluster build(String spec) {
        return new Cluster(engine, ClusterOptions.of(TopologySpec.parse(spec)), Engine.MICROSECOND);
    }

    private PortAddress address(int host) {
        return cluster.hosts().get(host - 1).ports().getFirst().address();
    }

    private Port link(int host) {
        return cluster.hosts().get(host - 1).adapter().port(1);
    }

    private void slowDown(int host, String rate) {
        requireNonNull(link(host).link()).retrainTo(LinkRate.parse(rate));
        engine.advance(Engine.SECOND);
    }

    private Request table(SaRecord kind) {
        return new Request(Sa.GET_TABLE, kind);
    }

    private Request pathsFromFirst() {
        return table(SaRecord.PATH).with(PathRecord.SLID, address(1).lid());
    }

    private Request join(int host, int pkey) {
        return new Request(Mad.SET, SaRecord.MULTICAST_MEMBER)
                .with(McMemberRecord.MGID, new Gid(0xFF12L << 48, 1))
                .with(McMemberRecord.PORT_GID, Gid.of(address(host)))
                .with(McMemberRecord.JOIN_STATE, McMemberRecord.FULL_MEMBER)
                .with(McMemberRecord.QKEY, 1)
                .with(McMemberRecord.TRAFFIC_CLASS, 0)
                .with(McMemberRecord.PKEY, pkey)
                .with(McMemberRecord.SL, 0)
                .with(McMemberRecord.FLOW_LABEL, 0);
    }

    @Test
    void aGetNeedsExactlyOneRecordAndAnEmptyTableIsNoError() {
        assertEquals(
                Mad.OK,
                new Request(Mad.GET, SaRecord.NODE).with(SaRecord.LID, 2).status(1));
        assertEquals(
                Sa.NO_RECORDS,
                new Request(Mad.GET, SaRecord.NODE).with(SaRecord.LID, 99).status(1));
        assertEquals(Sa.TOO_MANY_RECORDS, new Request(Mad.GET, SaRecord.NODE).status(1));
        assertEquals(Sa.TOO_FEW_COMPONENTS, new Request(Mad.GET, SaRecord.PATH).status(1));
        assertEquals(Mad.UNSUPPORTED_ATTRIBUTE, new Request(Mad.SET, SaRecord.SERVICE).status(1));
        assertEquals(Mad.UNSUPPORTED_METHOD, new Request(0x14, SaRecord.PATH).status(1));
        assertEquals(List.of(), table(SaRecord.NODE).with(SaRecord.LID, 99).column(SaRecord.LID));
    }

    @Test
    void anyComponentSelects() {
        var type = new Field("NodeType", 32 + NodeInfo.NODE_TYPE.bit(), 8);
        assertEquals(
                List.of(5),
                table(SaRecord.NODE).with(type, NodeInfo.TYPE_SWITCH).column(SaRecord.LID));
        var guid = new LongField("PortGUID", 32 + NodeInfo.PORT_GUID.bit());
        assertEquals(
                List.of(3), table(SaRecord.NODE).with(guid, address(3).guid()).column(SaRecord.LID));
    }

    @Test
    void aPortWhoseLinkIsDownLeavesTheTables() {
        requireNonNull(link(3).link()).interrupt();
        engine.advance(Engine.SECOND);
        assertEquals(List.of(1, 2, 4, 5), table(SaRecord.NODE).column(SaRecord.LID));
        assertEquals(List.of(1, 2, 4, 5), pathsFromFirst().column(PathRecord.DLID));
        assertEquals(
                List.of(1, 2, 4), table(SaRecord.LINK).with(SaRecord.LID, 5).column(SaRecord.TO_LID));
    }

    @Test
    void pathsKeepToAPartitionAndNeedAFullMember() {
        address(1).setPkeys(Pkey.DEFAULT, PARTITION);
        address(2).setPkeys(Pkey.DEFAULT, PARTITION | Pkey.FULL_MEMBER);
        address(3).setPkeys(Pkey.DEFAULT, PARTITION);
        assertEquals(
                List.of(2),
                pathsFromFirst()
                        .with(PathRecord.PKEY, PARTITION | Pkey.FULL_MEMBER)
                        .column(PathRecord.DLID));
    }

    @Test
    void limitedMembersDoNotSeeEachOther() {
        address(1).setPkeys(Pkey.PARTITION);
        address(2).setPkeys(Pkey.PARTITION);
        assertEquals(List.of(1, 3, 4, 5), table(SaRecord.NODE).column(SaRecord.LID));
        assertEquals(List.of(), pathsFromFirst().with(PathRecord.DLID, 2).column(PathRecord.DLID));
    }

    @ParameterizedTest
    @CsvSource({"3, 0, 16", "0, 7, 16", "0, 16, ", "1, 16, 9", "1, 17, 16", "2, 3, 3", "2, 17, "})
    void aPathHasTheBestRateThatItsSlowestLinkAndTheSelectorAllow(int selector, int asked, @Nullable Integer rate) {
        slowDown(2, "4xEDR");
        Request request = pathsFromFirst()
                .with(PathRecord.DLID, 2)
                .with(PathRecord.RATE_SELECTOR, selector)
                .with(PathRecord.RATE, asked);
        assertEquals(Stream.ofNullable(rate).toList(), request.column(PathRecord.RATE));
    }

    @Test
    void aPathHasTheLeastMtuOnItsWayAndAnSlThatHasALane() {
        Port last = requireNonNull(link(2).peer());
        last.rules().setMtuCode(3);
        last.laneMap().setTable(1, 0x0FL << 56);
        assertEquals(List.of(3), pathsFromFirst().with(PathRecord.DLID, 2).column(PathRecord.MTU));
        assertEquals(List.of(5), pathsFromFirst().with(PathRecord.DLID, 3).column(PathRecord.MTU));
        assertEquals(
                List.of(1, 3, 4, 5), pathsFromFirst().with(PathRecord.SL, 1).column(PathRecord.DLID));
        assertEquals(
                Sa.INVALID_REQUEST,
                pathsFromFirst()
                        .with(PathRecord.MTU_SELECTOR, 2)
                        .with(PathRecord.MTU, 6)
                        .status(1));
    }

    @Test
    void anLmcGivesAPathForEachPairOfLids() {
        cluster = build("star:2,lmc=2");
        Supplier<Request> pair = () -> table(SaRecord.PATH)
                .with(PathRecord.SGID, Gid.of(address(1)))
                .with(PathRecord.DGID, Gid.of(address(2)));
        var lids = new Field("DLID and SLID", PathRecord.DLID.bit(), 32);
        assertEquals(16, Set.copyOf(pair.get().column(lids)).size());
        assertEquals(
                4,
                Set.copyOf(pair.get().with(PathRecord.PATHS, 4).column(PathRecord.DLID))
                        .size());
        assertEquals(
                List.of(address(2).lid()),
                table(SaRecord.NODE).with(SaRecord.LID, address(2).lid() + 3).column(SaRecord.LID));
    }

    @Test
    void aGroupSuitsTheSlowestPortUnlessItsFounderInsists() {
        slowDown(2, "4xSDR");
        assertEquals(
                RATE_10,
                McMemberRecord.RATE.get(
                        join(1, Pkey.DEFAULT).askFrom(1, Engine.SECOND).bytes(), Sa.AT));
        assertEquals(Mad.OK, join(2, Pkey.DEFAULT).status(2));

        cluster = build("star:4");
        slowDown(2, "4xSDR");
        assertEquals(
                Mad.OK,
                join(1, Pkey.DEFAULT)
                        .with(McMemberRecord.RATE_SELECTOR, 2)
                        .with(McMemberRecord.RATE, RATE_100)
                        .status(1));
        assertEquals(Sa.INVALID_REQUEST, join(2, Pkey.DEFAULT).status(2));
        assertEquals(
                Sa.INVALID_REQUEST,
                join(3, Pkey.DEFAULT)
                        .with(McMemberRecord.RATE_SELECTOR, 2)
                        .with(McMemberRecord.RATE, RATE_200)
                        .status(3));
        link(4).rules().setMtuCode(4);
        assertEquals(Sa.INVALID_REQUEST, join(4, Pkey.DEFAULT).status(4));
    }

    @Test
    void aGroupIsForItsPartitionAndOnlyTheTrustedSeeItsMembers() {
        int pkey = PARTITION | Pkey.FULL_MEMBER;
        address(2).setPkeys(Pkey.DEFAULT, pkey);
        assertEquals(Mad.OK, join(2, pkey).status(2));
        assertEquals(Sa.INVALID_REQUEST, join(1, pkey).status(1));
        assertEquals(List.of(), table(SaRecord.MULTICAST_MEMBER).column(McMemberRecord.MLID));

        address(1).setPkeys(Pkey.DEFAULT, PARTITION);
        assertEquals(Mad.OK, join(1, pkey).status(1));
        assertEquals(List.of(0), table(SaRecord.MULTICAST_MEMBER).column(McMemberRecord.JOIN_STATE));
        assertEquals(List.of(1, 1), table(SaRecord.MULTICAST_MEMBER).trusted().column(McMemberRecord.JOIN_STATE));
        assertEquals(List.of(0b110), table(SaRecord.MULTICAST_TABLE).column(new Field("PortMask", 64, 16)));
        assertEquals(
                List.of(0xC000),
                table(SaRecord.PATH)
                        .with(PathRecord.DGID, new Gid(0xFF12L << 48, 1))
                        .column(PathRecord.DLID));
    }

    @Test
    void aLargeTableComesInSlicesAndAnEnormousOneIsRefusedAtOnce() {
        cluster = build("fat-tree:radix=16,levels=3");
        assertEquals(2 * 3 * 1024, table(SaRecord.LINK).column(SaRecord.LID).size());
        assertEquals(Sa.NO_RESOURCES, table(SaRecord.PATH).status(1));
        assertEquals(1024 + 320, pathsFromFirst().column(PathRecord.DLID).size());
    }
}
