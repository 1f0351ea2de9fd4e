package muslin.kernel;

import static muslin.abi.Uverbs.EXTENDED;

import muslin.abi.Errno;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.adapter.Adapter;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** {@code /dev/infiniband/uverbsN}. It has no ioctls, which makes libibverbs use the write() commands. */
final class UverbsFile extends OpenFile {
    private final HostKernel kernel;
    private final int adapterIndex;
    private final Machine.Area area;
    private @Nullable VerbsContext context;

    UverbsFile(HostKernel kernel, int adapterIndex) throws KernelException {
        this.adapterIndex = adapterIndex;
        this.kernel = kernel;
        area = kernel.machine.newArea(RingSpace.BYTES);
    }

    @Override
    public Machine.Backing backing() {
        return area;
    }

    @Override
    public void describe(StructValue traits) {
        int bodyAt = Uverbs.HEADER.bytes();
        traits.set("device", device(HostKernel.MAJOR, HostKernel.UVERBS_MINOR + adapterIndex))
                .set("doorbell_length", bodyAt + Uverbs.SEND_POSTING.bytes())
                .set("doorbell_word", Uverbs.POST_SEND)
                .set(
                        "doorbell_key_at",
                        bodyAt + Uverbs.SEND_POSTING.slot("qp_handle").offset());
    }

    @Override
    public long write(Caller caller, long address, long length) throws KernelException {
        var call = new UverbsCall(caller, address, length);

        try {
            if (call.command == Uverbs.GET_CONTEXT) {
                openContext(call);
            } else if (context != null) {
                execute(context, call);
            } else {
                throw new KernelException(Errno.EINVAL, "the device has no context yet");
            }
        } catch (VerbsException refusal) {
            throw kernel.refusals.verb(call, new KernelException(refusal));
        } catch (KernelException refusal) {
            throw kernel.refusals.verb(call, refusal);
        }
        return length;
    }

    private void openContext(UverbsCall call) throws KernelException {
        call.body(Uverbs.RESPONSE_ONLY);
        KernelException.require(context == null, Errno.EINVAL, "the device already has a context");
        call.reply(Uverbs.CONTEXT.blank().set("num_comp_vectors", CqObject.VECTORS));
        context = new VerbsContext(
                kernel, kernel.host.adapters().get(adapterIndex), new RingSpace(area), call.caller.pid());
        call.caller.give(context.asyncEvents, call.replyAddress());
    }

    private static void execute(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        if (call.command == Uverbs.DETACH_MCAST || call.command == Uverbs.DESTROY_AH) {
            context.letDatagramsLeave();
        }
        Adapter adapter = context.adapter;
        switch (call.command) {
            case Uverbs.QUERY_DEVICE, Uverbs.QUERY_DEVICE | EXTENDED ->
                DeviceQueries.device(adapter, context.kernel.driver, call);
            case Uverbs.QUERY_PORT -> DeviceQueries.port(adapter, context.kernel.driver, call);
            case Uverbs.ALLOC_PD -> PdObject.create(context, call);
            case Uverbs.DEALLOC_PD -> destroy(context, call, PdObject.class, Uverbs.PD_HANDLE, "pd_handle");
            case Uverbs.REG_MR -> MrObject.create(context, call);
            case Uverbs.DEREG_MR -> destroy(context, call, MrObject.class, Uverbs.MR_HANDLE, "mr_handle");
            case Uverbs.ALLOC_MW -> MwObject.create(context, call);
            case Uverbs.DEALLOC_MW -> destroy(context, call, MwObject.class, Uverbs.MW_HANDLE, "mw_handle");
            case Uverbs.CREATE_SRQ, Uverbs.CREATE_XSRQ -> SrqObject.create(context, call);
            case Uverbs.MODIFY_SRQ -> SrqObject.modify(context, call);
            case Uverbs.QUERY_SRQ -> SrqObject.query(context, call);
            case Uverbs.DESTROY_SRQ ->
                call.reply(destroy(context, call, SrqObject.class, Uverbs.SRQ_REFERENCE, "srq_handle")
                        .eventsRead());
            case Uverbs.ATTACH_MCAST, Uverbs.DETACH_MCAST -> QpObject.changeGroups(context, call);
            case Uverbs.RESIZE_CQ -> CqObject.resize(context, call);
            case Uverbs.CREATE_AH -> AhObject.create(context, call);
            case Uverbs.DESTROY_AH -> destroy(context, call, AhObject.class, Uverbs.AH_HANDLE, "ah_handle");
            case Uverbs.CREATE_COMP_CHANNEL -> CqObject.createChannel(context, call);
            case Uverbs.CREATE_CQ, Uverbs.CREATE_CQ | EXTENDED -> CqObject.create(context, call);
            case Uverbs.REQ_NOTIFY_CQ -> CqObject.arm(context, call);
            case Uverbs.DESTROY_CQ ->
                call.reply(destroy(context, call, CqObject.class, Uverbs.CQ_DESTRUCTION, "cq_handle")
                        .eventsRead());
            case Uverbs.CREATE_QP, Uverbs.CREATE_QP | EXTENDED -> QpObject.create(context, call);
            case Uverbs.MODIFY_QP, Uverbs.MODIFY_QP | EXTENDED -> QpObject.modify(context, call);
            case Uverbs.QUERY_QP -> QpObject.query(context, call);
            case Uverbs.POST_SEND -> QpObject.postSend(context, call);
            case Uverbs.DESTROY_QP ->
                call.reply(destroy(context, call, QpObject.class, Uverbs.QP_DESTRUCTION, "qp_handle")
                        .eventsRead());
            default -> throw new KernelException(Errno.EOPNOTSUPP, "the adapter lacks this verb");
        }
    }

    private static <T extends VerbsObject> T destroy(
            VerbsContext context, UverbsCall call, Class<T> type, Struct body, String handle)
            throws KernelException, VerbsException {
        T object = context.get(type, call.body(body).getInt(handle));
        context.destroy(object, call.caller);
        return object;
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
        }
        super.close();
    }
}
