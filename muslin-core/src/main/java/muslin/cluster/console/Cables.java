package muslin.cluster.console;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import muslin.cluster.Cluster;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;

/** Pulls and plugs cables, and remembers where the pulled ones were. */
final class Cables {
    private record Pulled(Port peer, LinkRate rate) {}

    private final Cluster cluster;
    private final Map<Port, Pulled> pulled = new HashMap<>();

    Cables(Cluster cluster) {
        this.cluster = cluster;
    }

    void link(Port one, Port other) {
        for (Port end : List.of(one, other)) {
            Port peer = end.peer();
            if (peer != null) {
                throw new IllegalArgumentException(end.name() + " is cabled to " + peer.name() + " already");
            }
        }
        if (one.equals(other)) {
            throw new IllegalArgumentException("a cable has two ends");
        }
        Pulled earlier = pulled.getOrDefault(one, pulled.get(other));
        pulled.remove(one);
        pulled.remove(other);
        Link.connect(
                one,
                other,
                earlier != null
                        ? earlier.rate
                        : Objects.requireNonNullElse(cluster.options().linkRate(), LinkRate.DEFAULT));
    }

    void unlink(Words.Place place) {
        Port named = place.port();
        if (named != null && named.peer() == null) {
            throw new IllegalArgumentException(named.name() + " has no cable");
        }
        place.ports().forEach(this::unlinkIfCabled);
    }

    void unlinkIfCabled(Port port) {
        Link link = port.link();
        Port peer = port.peer();
        if (link != null && peer != null) {
            pulled.put(port, new Pulled(peer, link.fullRate()));
            pulled.put(peer, new Pulled(port, link.fullRate()));
            link.disconnect();
        }
    }

    /** Without a port, it leaves out the cables whose other end has been taken meanwhile. */
    void relink(Words.Place place) {
        for (Port port : place.ports()) {
            Pulled earlier = pulled.get(port);
            if (earlier != null && (place.port() != null || earlier.peer.peer() == null)) {
                link(port, earlier.peer);
            } else if (place.port() != null) {
                throw new IllegalArgumentException("no cable has been pulled from " + port.name());
            }
        }
    }
}
