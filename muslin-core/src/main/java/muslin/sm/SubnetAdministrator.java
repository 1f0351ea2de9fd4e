package muslin.sm;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.mad.Messenger;
import muslin.sm.Subnet.Station;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.Rmpp;
import muslin.wire.ib.Sa;
import muslin.wire.ib.SaRecord;

/** The SA beside the built-in manager. Records are rendered from the model when they are asked for. */
final class SubnetAdministrator implements MadPort.Listener {
    /** Enough for every path of a fabric with 700 nodes. A query that could yield more is refused before any work. */
    static final int MAX_TABLE_BYTES = 32 << 20;

    /** A larger table is put together in slices of this many records, and the fabric runs in between. */
    private static final int SLICE_RECORDS = 4096;

    private static final long SLICE_PS = 500 * Engine.MICROSECOND;
    private static final int MAX_WAITING = 1024;
    private static final int RETRIES = 3;

    private record Job(Query query, Search search, Iterator<Station> left) {}

    private final Subnet subnet;
    private final MulticastGroups groups;
    private final PortRecords ports;
    private final Messenger messenger;
    private final ArrayDeque<Job> jobs = new ArrayDeque<>();
    private final Timer nextSlice;

    /** {@code smInfo} writes the manager's SMInfo at an offset. */
    SubnetAdministrator(
            Engine engine,
            List<Node> nodes,
            EndPort home,
            MadPort mads,
            Attributes attributes,
            ObjIntConsumer<byte[]> smInfo) {
        subnet = new Subnet(nodes, home);
        groups = new MulticastGroups(subnet);
        ports = new PortRecords(subnet, groups, attributes, smInfo);
        messenger = new Messenger(engine, mads, true, this::serve);
        nextSlice = new Timer(engine, this::runSlice);
    }

    /** The manager has finished a sweep. */
    void linksChanged() {
        groups.reroute();
    }

    @Override
    public boolean take(Mad mad) {
        return mad.get(Mad.CLASS) == Sa.CLASS && !mad.isResponse() && messenger.take(mad);
    }

    private void serve(Mad message) {
        // A request that came by RMPP may have any length.
        Mad request = message.with(Arrays.copyOf(message.bytes(), Mad.BYTES));
        Station asker = subnet.find(request.route().dlid());
        if (asker == null || isRepeated(request)) {
            return;
        }
        int method = request.get(Mad.METHOD);
        SaRecord kind = SaRecord.of(request.get(Mad.ATTRIBUTE));
        boolean reads = method == Mad.GET || method == Sa.GET_TABLE;
        if (request.get(Mad.BASE_VERSION) != 1 || request.get(Mad.CLASS_VERSION) != Sa.VERSION) {
            refuse(request, Mad.BAD_VERSION);
        } else if (!reads && method != Mad.SET && method != Sa.DELETE) {
            refuse(request, Mad.UNSUPPORTED_METHOD);
        } else if (method == Mad.GET && request.get(Mad.ATTRIBUTE) == ClassPortInfo.ID) {
            describeClass(request);
        } else if (reads && kind != null) {
            search(new Query(request, kind, asker));
        } else if (kind == SaRecord.MULTICAST_MEMBER) {
            var query = new Query(request, kind, asker);
            finish(query, groups.serve(query, method == Mad.SET));
        } else {
            refuse(request, Mad.UNSUPPORTED_ATTRIBUTE);
        }
    }

    /** The asker has lost patience with a table that is still being made or sent. */
    private boolean isRepeated(Mad request) {
        return messenger.isAnswering(request)
                || jobs.stream()
                        .map(job -> job.query.request)
                        .anyMatch(other -> other.route().dlid()
                                        == request.route().dlid()
                                && Mad.TRANSACTION.get(other.bytes(), 0) == Mad.TRANSACTION.get(request.bytes(), 0));
    }

    private void describeClass(Mad request) {
        byte[] bytes = Arrays.copyOf(request.bytes(), Mad.BYTES);
        Arrays.fill(bytes, Sa.AT, Mad.BYTES, (byte) 0);
        ClassPortInfo.BASE_VERSION.set(bytes, Sa.AT, 1);
        ClassPortInfo.CLASS_VERSION.set(bytes, Sa.AT, Sa.VERSION);
        ClassPortInfo.CAPABILITIES.set(bytes, Sa.AT, Sa.HAS_MULTICAST | Sa.MATCHES_CAPABILITIES);
        ClassPortInfo.CAPABILITIES_2.set(
                bytes,
                Sa.AT,
                Sa.HAS_EXTENDED_SPEEDS
                        | Sa.MATCHES_CAPABILITIES_2
                        | Sa.HAS_SEND_ONLY_FULL_MEMBERS
                        | Sa.HAS_WIDTH_2X
                        | Sa.HAS_HDR
                        | Sa.HAS_NDR);
        ClassPortInfo.RESPONSE_TIME.set(bytes, Sa.AT, Subnet.PACKET_LIFETIME);
        respond(request.with(bytes), Mad.OK, ClassPortInfo.LAYOUT.bytes());
    }

    private void search(Query query) {
        switch (query.kind) {
            case PATH -> {
                var paths = new PathRecords(subnet, query);
                int status = paths.check();
                if (status == Mad.OK) {
                    start(query, paths.search(groups));
                } else {
                    refuse(query.request, status);
                }
            }
            case MULTICAST_MEMBER -> start(query, groups.search(query));
            // Nobody can register a service or subscribe here, so these tables are empty.
            case SERVICE, INFORM_INFO -> start(query, Search.NOTHING);
            default -> start(query, ports.search(query));
        }
    }

    private void start(Query query, Search search) {
        long records = search.subjects().stream().mapToLong(search.size()).sum();
        if (records <= SLICE_RECORDS) {
            search.subjects().forEach(search.lister());
            finish(query, Mad.OK);
        } else if (records * query.kind.bytes() > MAX_TABLE_BYTES || jobs.size() == MAX_WAITING) {
            refuse(query.request, Sa.NO_RESOURCES);
        } else {
            jobs.add(new Job(query, search, search.subjects().iterator()));
            if (!nextSlice.isRunning()) {
                nextSlice.start(SLICE_PS);
            }
        }
    }

    private void runSlice() {
        Job job = jobs.element();
        // Tables that have not been taken yet hold back the next, which bounds the memory.
        if (messenger.bytesUnderWay() <= MAX_TABLE_BYTES) {
            for (long records = 0; records < SLICE_RECORDS && job.left.hasNext(); ) {
                Station subject = job.left.next();
                records += job.search.size().applyAsLong(subject);
                job.search.lister().accept(subject);
            }
        }
        if (!job.left.hasNext()) {
            finish(jobs.remove().query, Mad.OK);
        }
        if (!jobs.isEmpty()) {
            nextSlice.start(SLICE_PS);
        }
    }

    private void finish(Query query, int status) {
        if (status != Mad.OK) {
            refuse(query.request, status);
        } else if (!query.wantsTable() && query.found() != 1) {
            refuse(query.request, query.found() == 0 ? Sa.NO_RECORDS : Sa.TOO_MANY_RECORDS);
        } else {
            respond(query.request.with(query.answer()), Mad.OK, query.found() == 0 ? 0 : query.kind.bytes());
        }
    }

    private void refuse(Mad request, int status) {
        respond(request, status, 0);
    }

    /** The message starts with the request's headers. */
    private void respond(Mad message, int status, int recordBytes) {
        int method = message.get(Mad.METHOD);
        boolean table = method == Sa.GET_TABLE && status == Mad.OK;
        byte[] bytes = table ? message.bytes() : Arrays.copyOf(message.bytes(), Mad.BYTES);
        Mad response = message.with(bytes).answered(status);
        // Only a Set is answered as a Get.
        Mad.METHOD.set(bytes, 0, method == Mad.SET ? Mad.GET : method);
        Arrays.fill(bytes, Mad.HEADER.bytes(), Rmpp.HEADER.bytes(), (byte) 0);
        Rmpp.ACTIVE.set(bytes, 0, table);
        Sa.SM_KEY.set(bytes, 0, 0);
        Sa.RECORD_WORDS.set(bytes, 0, recordBytes / Long.BYTES);
        messenger.send(response, 0, RETRIES, () -> {});
    }
}
