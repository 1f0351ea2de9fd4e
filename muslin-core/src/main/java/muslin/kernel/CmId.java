package muslin.kernel;

import static java.util.Objects.requireNonNull;
import static muslin.kernel.KernelException.require;

import java.util.ArrayList;
import java.util.List;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Ucma;
import muslin.cm.CmEvent;
import muslin.cm.Connection;
import muslin.cm.Conversation;
import muslin.cm.IpEndpoint;
import muslin.cm.IpRequest;
import muslin.cm.Path;
import muslin.cm.PortSpace;
import muslin.cm.SaClient;
import muslin.cm.Terms;
import muslin.text.Nearest;
import muslin.transport.VerbsException;
import muslin.wire.Route;
import muslin.wire.ib.Cm;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** An rdma_cm id: like a socket, it gets an address, and then listens or finds its way to a peer. */
final class CmId implements Conversation.Owner, SaClient.Answer<Path> {
    enum State {
        IDLE,
        BOUND,
        LISTENING,
        ADDRESS_RESOLVED,
        RESOLVING_ROUTE,
        ROUTE_RESOLVED,
        CONVERSING
    }

    final int handle;
    final PortSpace space;

    /** Whether its QP is RC, and not UD. */
    final boolean connected;

    final CmOptions options = new CmOptions();
    final EventFile.Source events = new EventFile.Source();
    private final RdmaCm host;
    private final List<CmJoin> joins = new ArrayList<>(0);
    /** Of the process whose quotas it counts against. */
    private final int pid;

    private CmFile file;
    private State state = State.IDLE;

    /** The program's name for the id. One that a listener made has none until it accepts, and so gets no events. */
    private long uid;

    private int pastJoinEvents;
    private Gid peerGid = Gid.NONE;
    private CmBindings.@Nullable Binding binding;
    private @Nullable IpEndpoint source;
    private @Nullable IpEndpoint destination;
    private @Nullable CmPort port;
    private SaClient.@Nullable Query routeQuery;
    private @Nullable Path path;
    private @Nullable CmListener listener;
    private @Nullable Conversation conversation;

    CmId(RdmaCm host, CmFile file, int pid, int handle, long uid, PortSpace space, boolean connected) {
        this.pid = pid;
        this.host = host;
        this.file = file;
        this.handle = handle;
        this.uid = uid;
        this.space = space;
        this.connected = connected;
    }

    CmFile file() {
        return file;
    }

    boolean isIn(State wanted) {
        return state == wanted;
    }

    CmPort port() throws KernelException {
        if (port == null) {
            throw new KernelException(Errno.EINVAL, "the id has no device yet");
        }
        return port;
    }

    @Nullable
    Connection connection() {
        return conversation instanceof Connection connection ? connection : null;
    }

    void bind(IpEndpoint address) throws KernelException {
        expect(State.IDLE);
        require(host.isOwn(address), Errno.EADDRNOTAVAIL, "not an address of this host");
        binding = host.portQuota.take(pid, 1, () -> host.bindings.bind(space, address, options));
        source = binding.address;
        port = address.isUnspecific() ? null : host.portAt(address);
        state = State.BOUND;
    }

    void listen(long backlog) throws KernelException {
        if (state == State.IDLE) {
            bind(IpEndpoint.ANY);
        }
        expect(State.BOUND);
        var fresh = new CmListener(this, backlog);
        host.bindings.listen(requireNonNull(binding), fresh);
        listener = fresh;
        state = State.LISTENING;
    }

    /** Makes the id for a request to this listener, and announces it. */
    CmId spawn(CmPort arrival, IpRequest request, Conversation asking) throws KernelException, VerbsException {
        CmId child = file.create(pid, 0, space, connected);
        child.options.typeOfService = options.typeOfService;
        child.source = request.destination();
        child.destination = request.source();
        child.port = arrival;
        child.path = asking instanceof Connection connection ? connection.path() : null;
        child.conversation = asking;
        child.state = State.CONVERSING;
        asking.reportTo(child);
        post(child.handle, CmEvent.CONNECT_REQUEST, 0, request.terms());
        return child;
    }

    void resolveAddress(@Nullable IpEndpoint from, IpEndpoint to) throws KernelException {
        if (state == State.IDLE) {
            bind(from != null ? from : to.withWildcard().withPort(0));
        }
        expect(State.BOUND);
        IpEndpoint own = requireNonNull(source);
        require(own.v6() == to.v6(), Errno.EINVAL, "the two addresses are of different families");
        CmPort leaving = port != null ? port : host.port();
        Gid found = host.resolve(leaving, space, to);
        if (found == null) {
            host.refusals().cmFailure(CmEvent.ADDR_ERROR, leaving.whyNoNeighbour(to));
            post(CmEvent.ADDR_ERROR, -Errno.EHOSTUNREACH);
            return;
        }
        port = leaving;
        peerGid = found;
        source = own.isUnspecific() && to.isUnspecific() ? own.withLocalhost() : own.withIpv4(leaving.ipv4());
        destination = to;
        state = State.ADDRESS_RESOLVED;
        post(CmEvent.ADDR_RESOLVED, 0);
    }

    void resolveRoute(long timeoutPs) throws KernelException {
        expect(State.ADDRESS_RESOLVED);
        long serviceId = space.serviceId(requireNonNull(destination).port());
        routeQuery = port().findPath(peerGid, serviceId, options.typeOfService, timeoutPs, this);
        state = State.RESOLVING_ROUTE;
    }

    /** Takes the program's own path, with no question to the SA. */
    void usePath(Path given) throws KernelException {
        expect(State.ADDRESS_RESOLVED);
        received(given);
    }

    @Override
    public void received(Path found) {
        if (requireNonNull(port).address.pkeyIndexOf(found.pkey()) < 0) {
            failed(Errno.EINVAL);
            return;
        }
        path = found;
        state = State.ROUTE_RESOLVED;
        post(CmEvent.ROUTE_RESOLVED, 0);
    }

    @Override
    public void failed(int errno) {
        state = State.ADDRESS_RESOLVED;
        post(CmEvent.ROUTE_ERROR, -errno);
    }

    StructValue describeRoute() {
        // Devices have no index, so the library finds them by GUID.
        StructValue route = Ucma.ROUTE.blank().set("ibdev_index", -1);
        CmCodec.putAddress(route, "src_addr", source);
        CmCodec.putAddress(route, "dst_addr", destination);
        if (port != null) {
            route.setNetwork("node_guid", port.adapterGuid).set("port_num", port.address.port());
            CmCodec.putEnds(route, port.gid(), peerGid, port.address.pkey(0));
        }
        if (path != null) {
            CmCodec.putPath(route, path);
        }
        return route;
    }

    void connect(Terms own) throws KernelException {
        expect(State.ROUTE_RESOLVED);
        var request = new IpRequest(space, requireNonNull(source), requireNonNull(destination), own);
        Terms wrapped = request.wrapped();
        int room = (connected ? Cm.Message.REQ : Cm.Message.SIDR_REQ).privateBytes();
        require(wrapped.privateData().length <= room, Errno.EINVAL, "too much private data");
        conversation = connected
                ? port().manager.connect(requireNonNull(path), request.serviceId(), wrapped, this)
                : port().manager.lookUp(requireNonNull(path), request.serviceId(), wrapped.privateData(), this);
        state = State.CONVERSING;
    }

    void accept(long name, Terms own) throws KernelException {
        if (conversation != null && conversation.accept(own)) {
            uid = name;
            return;
        }
        // The peer must not be left waiting for an answer that has failed.
        reject(Cm.REJECT_CONSUMER, new byte[0]);
        throw new KernelException(Errno.EINVAL, "no request can be accepted with this");
    }

    void reject(int reason, byte[] privateData) throws KernelException {
        require(
                conversation != null && conversation.reject(reason, privateData),
                Errno.EINVAL,
                "no request can be rejected with this");
    }

    CmJoin join(long name, IpEndpoint group) throws KernelException, VerbsException {
        require(state == State.BOUND || state == State.ADDRESS_RESOLVED, Errno.EINVAL, "the id cannot join now");
        require(!connected, Errno.EINVAL, "only datagrams are multicast");
        CmPort at = port();
        Gid mgid = at.mgid(space, group);
        host.joinQuota.take(pid, 1);
        joins.add(host.joins.add(joinHandle -> new CmJoin(this, joinHandle, name, at, mgid)));
        return joins.getLast();
    }

    void leave(CmJoin join, @Nullable Caller caller) {
        join.leave(caller);
        joins.remove(join);
        host.joins.remove(join.handle);
        host.joinQuota.giveBack(pid, 1);
        pastJoinEvents += join.events.read;
    }

    /** The library waits until the program has acknowledged this many. */
    int eventsRead() {
        return events.read
                + pastJoinEvents
                + joins.stream().mapToInt(join -> join.events.read).sum();
    }

    /** Takes along the events that are waiting, and the ids that they announce. */
    void moveTo(CmFile target, Caller caller) {
        unannounced().forEach(child -> child.moveTo(target, caller));
        file.moveEvents(events, target, caller);
        joins.forEach(join -> file.moveEvents(join.events, target, caller));
        file.ids.remove(this);
        target.ids.add(this);
        file = target;
    }

    void destroy(@Nullable Caller caller) {
        if (!file.ids.remove(this)) {
            return;
        }
        host.ids.remove(handle);
        host.idQuota.giveBack(pid, 1);
        unannounced().forEach(child -> child.destroy(caller));
        List.copyOf(joins).forEach(join -> leave(join, caller));
        file.withdraw(events, caller);
        if (binding != null) {
            host.bindings.release(binding);
            host.portQuota.giveBack(pid, 1);
        }
        if (routeQuery != null) {
            routeQuery.cancel();
        }
        if (conversation != null) {
            conversation.close();
        }
    }

    @Override
    public void on(CmEvent event, int status, Terms peers) {
        if (uid != 0) {
            host.refusals().cmEvent(event, status, destination);
            post(handle, event, status, peers);
        }
    }

    private void post(CmEvent event, int status) {
        on(event, status, Terms.NONE);
    }

    private void post(int subject, CmEvent kind, int status, Terms peers) {
        StructValue event = CmCodec.event(uid, subject, kind, status);
        if (connected) {
            CmCodec.withConnectedTerms(event, peers);
        } else {
            CmCodec.withDatagramTerms(
                    event, peers, path == null || port == null ? Route.NONE : path.route(port.address));
        }
        file.post(event.bytes(), events);
    }

    private List<CmId> unannounced() {
        return listener == null ? List.of() : listener.unannounced();
    }

    private void expect(State wanted) throws KernelException {
        if (state != wanted) {
            throw new KernelException(
                    Errno.EINVAL,
                    "the id is in state " + Nearest.label(state) + ", and this needs " + Nearest.label(wanted));
        }
    }
}
