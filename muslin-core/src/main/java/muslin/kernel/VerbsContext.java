package muslin.kernel;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.Set;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.adapter.Adapter;
import muslin.engine.Engine;
import muslin.transport.AsyncEvent;
import muslin.transport.QpState;
import muslin.transport.QueuePair;
import muslin.transport.Transport;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** The objects of one open device. */
final class VerbsContext {

    private static final int LEAVING_US = 100;

    final Set<QueuePair> datagramQueues = new LinkedHashSet<>();
    final HostKernel kernel;
    final Adapter adapter;
    final RingSpace rings;
    /** Of the process that opened the device. */
    final int pid;

    final EventFile asyncEvents;
    private final Set<VerbsObject> objects = new LinkedHashSet<>();

    VerbsContext(HostKernel kernel, Adapter adapter, RingSpace rings, int pid) throws KernelException {
        this.pid = pid;
        this.adapter = adapter;
        this.kernel = kernel;
        this.rings = rings;
        asyncEvents = new EventFile(kernel.machine) {
            @Override
            public void describe(StructValue traits) {
                byte[] fatal = asyncRecord(0, AsyncEvent.DEVICE_FATAL);
                traits.set("farewell_length", fatal.length).array("farewell").put(fatal);
            }
        };
        kernel.contexts.add(this);
    }

    private static byte[] asyncRecord(long element, AsyncEvent event) {
        return Uverbs.ASYNC_EVENT
                .blank()
                .set("element", element)
                .set("event_type", event.code())
                .bytes();
    }

    Set<VerbsObject> objects() {
        return objects;
    }

    /**
     * Programs tear down right after posting datagrams, since an adapter sends those faster than a call returns. The model may
     * be behind, and so first gets the little time that it needs for them.
     */
    void letDatagramsLeave() {
        for (QueuePair qp : datagramQueues) {
            for (int step = 0;
                    step < LEAVING_US
                            && qp.state() == QpState.READY_TO_SEND
                            && qp.config().sendRing().waiting() > 0;
                    step++) {
                kernel.engine.advance(Engine.MICROSECOND);
            }
        }
    }

    Transport transport() {
        return adapter.transport();
    }

    void raise(AsyncEvent event, long element, EventFile.@Nullable Source source) {
        asyncEvents.post(asyncRecord(element, event), source);
    }

    <T extends VerbsObject> T create(VerbsObject.Kind kind, Quota.Maker<T, VerbsException> factory)
            throws KernelException, VerbsException {
        T object = kernel.quota(adapter, kind).take(pid, 1, factory);
        kernel.handles.add(handle -> {
            object.handle = handle;
            return object;
        });

        objects.add(object);
        return object;
    }

    @SuppressWarnings("ReferenceEquality")
    <T extends VerbsObject> @Nullable T find(Class<T> type, int handle) {
        VerbsObject object = kernel.handles.get(handle);
        return type.isInstance(object) && requireNonNull(object).context == this ? type.cast(object) : null;
    }

    <T extends VerbsObject> T get(Class<T> type, int handle) throws KernelException {
        T object = find(type, handle);
        if (object == null) {
            throw new KernelException(Errno.EINVAL, "this context has no such object");
        }
        return object;
    }

    void destroy(VerbsObject object, Caller caller) throws VerbsException {
        object.requireUnused();
        objects.remove(object);
        discard(object, caller);
    }

    private void discard(VerbsObject object, @Nullable Caller caller) {
        object.destroy(caller);
        kernel.handles.remove(object.handle);
        kernel.quota(adapter, object.kind).giveBack(pid, 1);
    }

    void close() {
        kernel.contexts.remove(this);
        rings.abandon();
        for (VerbsObject.Kind kind : VerbsObject.Kind.values()) {
            for (VerbsObject object : objects) {
                if (object.kind == kind) {
                    discard(object, null);
                }
            }
        }
        objects.clear();
    }
}
