package muslin.kernel;

import java.util.BitSet;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.wire.Mad;
import muslin.wire.ib.Rmpp;
import muslin.wire.ib.Vendor;

/** What an agent registers for. With class 0 it only sends, and gets the answers. */
record UmadClaim(int qpn, int managementClass, int classVersion, int oui, BitSet methods, boolean kernelRmpp) {
    private static final int CLASSES = 80;
    private static final int CLASS_VERSIONS = 0x83;

    /** Reads either form of the registration. */
    static UmadClaim of(StructValue request, int oui, boolean userRmpp) throws KernelException {
        long qpn = request.get("qpn");
        int managementClass = request.getInt("mgmt_class");
        int version = request.getInt("mgmt_class_version");
        int rmpp = request.getInt("rmpp_version");
        check(qpn <= Mad.GENERAL_QPN, "MADs use QP0 or QP1");
        check(rmpp <= Rmpp.ONLY_VERSION, "no such version of RMPP");
        if (managementClass == 0) {
            check(!userRmpp, "user RMPP needs a class");
            return new UmadClaim((int) qpn, 0, 0, 0, new BitSet(), rmpp != 0);
        }
        check(managementClass < CLASSES || managementClass == Mad.CLASS_DIRECTED, "no such class");
        check(version < CLASS_VERSIONS, "no such class version");
        check(Mad.isSubnetClass(managementClass) == (qpn == Mad.SUBNET_QPN), "the class needs the other QP");
        check(rmpp == 0 || Rmpp.serves(managementClass), "the class has no RMPP");
        boolean vendors = Vendor.hasOui(managementClass);
        check(oui >>> 24 == 0 && (oui != 0 || !vendors), "the OUI is missing or too long");
        BitSet methods = BitSet.valueOf(request.array("method_mask"));
        return new UmadClaim((int) qpn, managementClass, version, vendors ? oui : 0, methods, rmpp != 0 && !userRmpp);
    }

    private static void check(boolean holds, String cause) throws KernelException {
        KernelException.require(holds, Errno.EINVAL, cause);
    }

    boolean overlaps(UmadClaim other) {
        return managementClass == other.managementClass
                && classVersion == other.classVersion
                && oui == other.oui
                && methods.intersects(other.methods);
    }

    boolean covers(Mad request) {
        return request.get(Mad.CLASS) == managementClass
                && request.get(Mad.CLASS_VERSION) == classVersion
                && methods.get(request.get(Mad.METHOD))
                && (oui == 0 || request.get(Vendor.OUI) == oui);
    }
}
