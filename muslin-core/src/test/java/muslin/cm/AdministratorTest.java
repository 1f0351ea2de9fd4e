package muslin.cm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import muslin.abi.Errno;
import muslin.cluster.Host;
import muslin.fabric.PortCounter;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.ib.Gid;
import org.junit.jupiter.api.Test;

/** The SA's client against the built-in SA. */
class AdministratorTest {
    private static final Gid GROUP = PortSpace.UDP.mgid(IpEndpoint.v4(0xEF01_0203, 0), Pkey.DEFAULT);
    private static final int QKEY = 5;
    private static final int RATE_200_GBPS = 17;

    private final Peers peers = new Peers();
    private final Peers.Peer first = peers.on(1);
    private final Peers.Peer last = peers.on(16);
    private final Peers.Answers<Memberships.Group> groups = new Peers.Answers<>();

    @Test
    void aLostPathQueryIsRepeated() {
        peers.lose("PATH", 3);
        var answers = first.findPath(Gid.of(last.address));
        peers.pass(2);

        peers.expectWire("(PATH) (PATH) (PATH) PATH");
        Path path = answers.values.getFirst();
        assertEquals(List.of(first.address.lid(), last.address.lid()), List.of(path.slid(), path.dlid()));
        assertEquals(RATE_200_GBPS, path.rate());
    }

    @Test
    void aSilentSaTimesOut() {
        peers.lose("PATH", 4);
        var answers = first.findPath(Gid.of(last.address));
        peers.pass(2);
        assertEquals(List.of(Errno.ETIMEDOUT), answers.errors);
    }

    @Test
    void thereIsNoPathToAnUnknownPortOrWithoutARoute() {
        peers.cluster.switches().forEach(relay -> relay.setRoute(last.address.lid(), Switch.NO_ROUTE));
        assertEquals(List.of(Errno.EINVAL), first.findPath(Gid.of(last.address)).errors);
        assertEquals(List.of(Errno.EINVAL), first.findPath(new Gid(first.address.prefix(), 1)).errors);
    }

    @Test
    void anIpv4GroupKeepsItsLowBitsUnderTheRdmaCmSignature() {
        assertEquals(new Gid(0xFF12_4001_FFFF_0000L, 0x0F01_0203), GROUP);
    }

    @Test
    void everyOtherMemberGetsOneCopyUntilItLeaves() {
        Memberships.Membership founder = join(first, GROUP);
        List.of(peers.on(2), peers.on(3), peers.on(7), last).forEach(peer -> join(peer, GROUP));

        assertEquals(List.of(1, 2, 3, 7), receiversFrom(last));
        founder.leave();
        peers.settle();
        assertEquals(List.of(2, 3, 7), receiversFrom(last));
    }

    @Test
    void aPortStaysInTheGroupUntilItsLastUserLeaves() {
        join(last, GROUP);
        Memberships.Membership one = join(first, GROUP);
        Memberships.Membership other = join(first, GROUP);

        one.leave();
        peers.expectWire("JOIN JOIN JOIN");
        assertEquals(List.of(1), receiversFrom(last));
        other.leave();
        peers.expectWire("LEAVE");
        assertEquals(List.of(), receiversFrom(last));
    }

    @Test
    void aLostLeaveDoesNotUndoTheNextJoin() {
        join(last, GROUP);
        peers.lose("LEAVE", 1);
        join(first, GROUP).leave();
        join(first, GROUP);
        peers.pass(5);

        peers.expectWire("JOIN JOIN (LEAVE) JOIN");
        assertEquals(List.of(1), receiversFrom(last));
    }

    @Test
    void theSaNamesANewGroupAndReusesItsLidWhenItIsEmpty() {
        Memberships.Membership founder = join(first, Gid.NONE);
        Path assigned = groups.values.getLast().path();
        assertTrue(assigned.destination().isMulticast());

        founder.leave();
        peers.settle();
        join(last, GROUP);
        assertEquals(assigned.dlid(), groups.values.getLast().path().dlid());
    }

    @Test
    void aJoinWithAnotherQkeyIsRefused() {
        join(first, GROUP);
        last.memberships.join(GROUP, QKEY + 1, groups);
        peers.settle();
        assertEquals(List.of(Errno.EINVAL), groups.errors);
    }

    @Test
    void membersHearWhenAManagerAsksThemToRegisterAgain() {
        Memberships.Membership lost = join(first, GROUP);
        first.address.askToReregister();
        assertEquals(List.of(Errno.ENETRESET), groups.errors);
        lost.leave();
        peers.expectWire("JOIN");
    }

    private Memberships.Membership join(Peers.Peer peer, Gid mgid) {
        Memberships.Membership membership = peer.memberships.join(mgid, QKEY, groups);
        peers.settle();
        return membership;
    }

    /** Sends one datagram to the latest group, and lists a host for each copy that arrives. */
    private List<Integer> receiversFrom(Peers.Peer sender) {
        List<Host> hosts = peers.cluster.hosts();
        List<Long> before = hosts.stream().map(AdministratorTest::received).toList();
        Path path = groups.values.getLast().path();
        sender.mads.send(Mad.general(new byte[Mad.BYTES], path.route(sender.address), 0));
        peers.settle();
        var receivers = new ArrayList<Integer>();
        for (Host host : hosts) {
            for (long copy = before.get(host.number() - 1); copy < received(host); copy++) {
                receivers.add(host.number());
            }
        }
        return receivers;
    }

    private static long received(Host host) {
        return host.adapter().port(1).counters().get(PortCounter.RCV_PACKETS);
    }
}
