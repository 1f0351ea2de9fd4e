package muslin.cluster.roce;

import java.util.Map;

/** What an Ethernet knows of the real network beyond it. */
interface Outside {
    /** 0 unless the address is a peer's. */
    int lidOf(int ipv4);

    String nameOf(int lid);

    Map<String, Long> counts();
}
