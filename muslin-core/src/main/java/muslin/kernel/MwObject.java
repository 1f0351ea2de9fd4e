package muslin.kernel;

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.MemoryWindow;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A memory window. */
final class MwObject extends VerbsObject {
    private final MemoryWindow window;

    private MwObject(VerbsContext context, MemoryWindow window) {
        super(context, Kind.WINDOW);
        this.window = window;
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(Uverbs.MW_ALLOCATION);
        PdObject pd = context.get(PdObject.class, command.getInt("pd_handle"));
        int code = command.getInt("mw_type");
        KernelException.require(code == 1 || code == 2, Errno.EINVAL, "windows are of type 1 or 2");
        MemoryWindow.Type type = code == 1 ? MemoryWindow.Type.ONE : MemoryWindow.Type.TWO;
        MwObject mw = context.create(
                Kind.WINDOW,
                () -> new MwObject(context, context.transport().keys().allocateWindow(pd.domain, type)));
        call.replyCreated(mw, Uverbs.WINDOW.blank().set("mw_handle", mw.handle).set("rkey", mw.window.key()), null);
    }

    @Override
    void destroy(@Nullable Caller caller) {
        context.transport().keys().deallocate(window);
    }
}
