package muslin.cli.harness;

/** Two network namespaces that an ordinary user owns. What runs in them has no capabilities, and no way out. */
public final class Namespaces {
    public static final String NEAR = "192.0.2.1";
    public static final String FAR = "192.0.2.2";

    /** A second address of the far side's, which the near side does not name as a peer. */
    public static final String STRANGER = "192.0.2.3";

    private final long near;
    private final long far;

    private Namespaces(Stage stage, String link, int mtu) {
        Running holder = stage.start("""
                exec unshare --map-current-user --keep-caps --net bash -ec '
                PATH=$PATH:/usr/sbin:/sbin
                unshare --net sleep infinity & far=$!
                until [ "$(cat /proc/$far/comm)" = sleep ]; do sleep 0.01; done
                %s
                ip link set lo up; ip link set near mtu %d up; ip address add %s/24 dev near
                echo $far
                exec sleep infinity'
                """.formatted(link, mtu, NEAR));
        holder.awaitOutput("\n");
        near = holder.pid();
        far = Long.parseLong(holder.output().strip());
    }

    public static Namespaces joinedByVeth(Stage stage, int mtu) {
        return new Namespaces(stage, """
                ip link add near type veth peer name far netns $far
                nsenter -n -t $far sh -ec "ip link set lo up; ip link set far mtu %d up
                    ip address add %s/24 dev far; ip address add %s/24 dev far"
                """.formatted(mtu, FAR, STRANGER), mtu);
    }

    /** The near one has a tap device, {@code near}, for a guest to take the far address on. */
    public static Namespaces withTap(Stage stage, int mtu) {
        return new Namespaces(stage, "ip tuntap add near mode tap", mtu);
    }

    long nearPid() {
        return near;
    }

    /** The words that, put before a command, run it in the near namespace. */
    public String near() {
        return enter(near);
    }

    public String far() {
        return enter(far);
    }

    private static String enter(long pid) {
        return "nsenter --preserve-credentials --user --net --target " + pid + " ";
    }
}
