package muslin.cluster.files;

import java.util.ArrayList;
import java.util.List;
import muslin.cluster.Topology;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.fabric.Switch;
import org.jspecify.annotations.Nullable;

/** A node as a file describes it. */
public final class DraftNode {
    /** A GUID or a LID, and where it is given. The value 0 asks for a fresh one. */
    public record Claim(long value, Line line) {}

    /** What a line says is at the other end of a port's cable. The peer is a node's id or a port's alias. */
    public record Peer(
            Line line, String id, int port, @Nullable LinkRate rate) {}

    /** A port, or a switch's port 0. */
    public static final class Socket {
        public @Nullable Claim guid;
        public @Nullable Claim lid;
        public int lmc;

        @Nullable
        Peer peer;

        /** What the line says of the far end, which counts if that end's own line is silent. */
        @Nullable
        Claim peerGuid;

        @Nullable
        Claim peerLid;

        /** What an alias's line gives, since it names no peer. */
        @Nullable
        LinkRate aliasRate;
    }

    public @Nullable String description;
    public @Nullable Claim guid;

    /** 0 for the node's own GUID. */
    public long systemGuid;

    public int vendorId = Node.VENDOR_ID;
    public int deviceId = Node.DEVICE_ID;

    /** The first adapter of its host, unless it is that itself. */
    @Nullable
    DraftNode firstOfHost;

    final Line line;
    final Topology.Kind kind;
    final String id;

    /** In the finished topology. */
    int index;

    private final int portLimit;
    private final List<@Nullable Socket> sockets = new ArrayList<>(2);

    DraftNode(Line line, Topology.Kind kind, String id, int ports) {
        this.line = line;
        this.kind = kind;
        this.id = id;
        portLimit = ports == Draft.AS_MANY_AS_USED ? Switch.MAX_PORTS : ports;
        reach(Math.max(1, ports));
    }

    private void reach(int port) {
        while (sockets.size() <= port) {
            sockets.add(null);
        }
    }

    int ports() {
        return sockets.size() - 1;
    }

    boolean isSwitch() {
        return kind == Topology.Kind.SWITCH;
    }

    /** The line is blamed if there is no such port. */
    Socket port(Line asking, int number) {
        if (number < 1 || number > portLimit) {
            throw asking.mistake(this + " has no port " + number + ": its ports are 1 to " + portLimit);
        }
        return socket(number);
    }

    /** Where the GUID and the LID of a port are: on a switch, at port 0. */
    public Socket address(Line asking, int port) {
        return isSwitch() ? socket(0) : port(asking, port);
    }

    private Socket socket(int number) {
        reach(number);
        Socket socket = sockets.get(number);
        if (socket == null) {
            socket = new Socket();
            sockets.set(number, socket);
        }
        return socket;
    }

    List<Socket> addresses() {
        var addresses = new ArrayList<Socket>(1);
        for (int port = 1; port <= (isSwitch() ? 1 : ports()); port++) {
            addresses.add(address(line, port));
        }
        return addresses;
    }

    @Nullable
    Peer peer(int port) {
        Socket socket = sockets.get(port);
        return socket == null ? null : socket.peer;
    }

    /** One end of a cable. */
    public void cable(int port, Peer peer) {
        Socket socket = port(peer.line, port);
        if (socket.peer != null) {
            throw cabledTwice(peer.line, port, socket.peer);
        }
        socket.peer = peer;
    }

    IllegalArgumentException cabledTwice(Line asking, int port, Peer known) {
        return asking.mistake("port %d of %s is cabled twice: %s leads it to port %d of \"%s\""
                .formatted(port, this, known.line.seenFrom(asking), known.port, known.id));
    }

    public void joinHostOf(Line asking, DraftNode other) {
        if (kind != Topology.Kind.ADAPTER || other.kind != kind || other.equals(this)) {
            throw asking.mistake(this + " and " + other + " must be two adapters to share a host");
        }
        firstOfHost = other.firstOfHost != null ? other.firstOfHost : other;
    }

    @Override
    public String toString() {
        return '"' + id + '"';
    }
}
