package muslin.kernel;

import muslin.abi.Rxe;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.ProtectionDomain;
import muslin.transport.VerbsException;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** An address handle. Its handle is also the number by which send requests name it. */
final class AhObject extends VerbsObject {
    final ProtectionDomain domain;
    final Route route;

    private AhObject(VerbsContext context, ProtectionDomain domain, Route route) {
        super(context, Kind.ADDRESS_HANDLE);
        this.domain = domain;
        this.route = route;
        domain.addUser();
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(Uverbs.AH_CREATION);
        PdObject pd = context.get(PdObject.class, command.getInt("pd_handle"));
        Route route = context.transport().resolve(Routes.read(command, "attr.", "attr.grh."));
        AhObject ah = context.create(Kind.ADDRESS_HANDLE, () -> new AhObject(context, pd.domain, route));
        call.replyCreated(
                ah,
                Uverbs.AH_HANDLE.blank().set("ah_handle", ah.handle),
                Rxe.AH_NUMBER.blank().set("ah_num", ah.handle));
    }

    @Override
    void destroy(@Nullable Caller caller) {
        domain.removeUser();
    }
}
