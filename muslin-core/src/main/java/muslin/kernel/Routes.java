package muslin.kernel;

import java.nio.ByteBuffer;
import muslin.abi.StructValue;
import muslin.wire.Route;

/** Address vectors as uverbs spells them. The prefixes lead to the members for the LRH and for the GRH. */
final class Routes {
    private Routes() {}

    static Route read(StructValue from, String local, String global) {
        ByteBuffer gid = from.array(global + "dgid");
        return new Route(
                from.getInt(local + "port_num"),
                from.getInt(local + "dlid"),
                from.getInt(local + "sl"),
                from.getInt(local + "src_path_bits"),
                from.getInt(local + "static_rate"),
                from.isSet(local + "is_global")
                        ? new Route.Global(
                                gid.getLong(),
                                gid.getLong(),
                                from.getInt(global + "sgid_index"),
                                from.getInt(global + "traffic_class"),
                                from.getInt(global + "flow_label"),
                                from.getInt(global + "hop_limit"))
                        : null);
    }

    static void write(StructValue to, String local, String global, Route route) {
        to.set(local + "port_num", route.port())
                .set(local + "dlid", route.dlid())
                .set(local + "sl", route.sl())
                .set(local + "src_path_bits", route.pathBits())
                .set(local + "static_rate", route.staticRate());
        Route.Global grh = route.global();
        if (grh != null) {
            to.set(local + "is_global", true)
                    .set(global + "sgid_index", grh.sgidIndex())
                    .set(global + "traffic_class", grh.trafficClass())
                    .set(global + "flow_label", grh.flowLabel())
                    .set(global + "hop_limit", grh.hopLimit());
            to.array(global + "dgid").putLong(grh.prefix()).putLong(grh.guid());
        }
    }
}
