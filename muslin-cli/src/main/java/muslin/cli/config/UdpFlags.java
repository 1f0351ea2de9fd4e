package muslin.cli.config;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import muslin.cluster.roce.Ipv4Range;
import muslin.cluster.roce.UdpPlan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that put a fabric's host on the real network. */
final class UdpFlags {
    static final List<String> KEYS = List.of("udp", "peer");

    @Option(
            names = "--udp",
            paramLabel = "ADDRESS",
            description =
                    "Put one RoCE host on the real network, at this IPv4 address of the machine and UDP port 4791.")
    @Nullable
    String address;

    @Option(
            names = "--peer",
            paramLabel = "ADDRESS|CIDR",
            arity = "1..*",
            split = ",",
            description = "With --udp, the only addresses to talk to. RoCE has no authentication.")
    List<String> peers = new ArrayList<>();

    /** Null unless the host is to be on the real network. */
    @Nullable
    UdpPlan plan(Yaml.@Nullable Mapping file) {
        Integer own = FabricFlags.setting(file, "udp", address, UdpPlan::parseAddress);
        var ranges = new ArrayList<Ipv4Range>();
        for (String peer : peers) {
            ranges.add(requireNonNull(FabricFlags.setting(file, "peer", peer, Ipv4Range::parse)));
        }
        if (peers.isEmpty() && file != null) {
            file.list("peer").forEach(peer -> ranges.add(peer.as(Ipv4Range::parse)));
        }
        if ((own == null) != ranges.isEmpty()) {
            throw new IllegalArgumentException(
                    own == null
                            ? "--peer needs --udp ADDRESS"
                            : "--udp needs --peer ADDRESS|CIDR: whoever is a peer can reach the memory that programs register");
        }
        return own == null ? null : new UdpPlan(own, ranges);
    }
}
