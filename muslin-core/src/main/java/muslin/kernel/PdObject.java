package muslin.kernel;

import muslin.abi.Uverbs;
import muslin.transport.ProtectionDomain;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A protection domain. */
final class PdObject extends VerbsObject {
    final ProtectionDomain domain = new ProtectionDomain();

    private PdObject(VerbsContext context) {
        super(context, Kind.PROTECTION_DOMAIN);
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        call.body(Uverbs.RESPONSE_ONLY);
        PdObject pd = context.create(Kind.PROTECTION_DOMAIN, () -> new PdObject(context));
        call.replyCreated(pd, Uverbs.PD_HANDLE.blank().set("pd_handle", pd.handle), null);
    }

    @Override
    void requireUnused() throws VerbsException {
        domain.requireUnused("protection domain");
    }

    @Override
    void destroy(@Nullable Caller caller) {}
}
