package muslin.kernel;

import muslin.abi.Uverbs;
import muslin.transport.ProtectionDomain;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A protection domain. */
final class PdObject extends VerbsObject {
    final ProtectionDomain domain;
    private final Caller owner;

    private PdObject(VerbsContext context, Caller owner) {
        super(context, Kind.PROTECTION_DOMAIN);
        this.owner = owner;
        domain = new ProtectionDomain(owner.memory());
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        call.body(Uverbs.RESPONSE_ONLY);
        PdObject pd = context.create(Kind.PROTECTION_DOMAIN, () -> new PdObject(context, call.caller));
        call.replyCreated(pd, Uverbs.PD_HANDLE.blank().set("pd_handle", pd.handle), null);
    }

    /** A forked child's addresses would be looked up in its parent. */
    boolean belongsTo(Caller caller) {
        return owner.equals(caller);
    }

    @Override
    void requireUnused() throws VerbsException {
        domain.requireUnused("protection domain");
    }

    @Override
    void destroy(@Nullable Caller caller) {}
}
