package muslin.cluster.roce;

import static java.util.Objects.requireNonNull;

import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.mgmt.MadRouter;
import muslin.wire.Addressing;
import muslin.wire.Mad;
import muslin.wire.MadPort;

/** The MAD layer of a RoCE port: QP1 alone, addressed by GID. */
final class EthernetMads implements MadPort {
    private final Journal journal;
    private final String place;
    private final EndPort port;
    private final MadRouter router;

    EthernetMads(Journal journal, Node node, EndPort port) {
        this.journal = journal;
        this.port = port;
        place = node.name();
        router = MadRouter.attach(journal, node, port);
    }

    @Override
    public void send(Mad mad) {
        if (mad.isSubnetManagement()) {
            refuse("RoCE has no subnet management");
            return;
        }
        if (mad.route().global() == null) {
            refuse("it is addressed by LID, and RoCE has no LIDs and no management agents");
            return;
        }
        try {
            router.send(mad.via(port.address().addressing().resolve(mad.route(), port.address())));
        } catch (Addressing.NoRouteException refusal) {
            refuse(requireNonNull(refusal.getMessage()));
        }
    }

    private void refuse(String reason) {
        journal.add(Journal.Kind.DROP, place, 0, Cause.of("a MAD was not sent: %s", reason));
    }

    @Override
    public void listen(Listener listener) {
        router.listen(listener);
    }
}
