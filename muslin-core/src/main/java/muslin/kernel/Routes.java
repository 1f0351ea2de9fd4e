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

    static void write(StructValue to, String prefix, Route route) {
        to.set(prefix + "port_num", route.port())
                .set(prefix + "dlid", route.dlid())
                .set(prefix + "sl", route.sl())
                .set(prefix + "src_path_bits", route.pathBits())
                .set(prefix + "static_rate", route.staticRate());
        Route.Global global = route.global();
        if (global != null) {
            to.set(prefix + "is_global", true)
                    .set(prefix + "sgid_index", global.sgidIndex())
                    .set(prefix + "traffic_class", global.trafficClass())
                    .set(prefix + "flow_label", global.flowLabel())
                    .set(prefix + "hop_limit", global.hopLimit());
            to.array(prefix + "dgid").putLong(global.prefix()).putLong(global.guid());
        }
    }
}
