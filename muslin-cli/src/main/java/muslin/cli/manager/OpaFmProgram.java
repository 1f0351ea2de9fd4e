package muslin.cli.manager;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import muslin.cluster.ClusterOptions;
import muslin.cluster.FabricKind;
import muslin.cluster.Topology;
import muslin.text.UserFiles;
import muslin.text.Xml;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** Omni-Path's fabric manager, with its performance manager. The shim leads its sockets into the host's own tree. */
final class OpaFmProgram implements ManagerProgram {
    private static final Path STOCK_CONFIG = Path.of("/etc/opa-fm/opafm.xml");
    private static final int MAX_CONFIG_BYTES = 16 << 20;
    private static final int MAX_SWITCH_PORTS = 64;
    private static final int LEAST_SUBNET_SIZE = 64;
    private static final Path PA_QUERY = Path.of("/usr/sbin/opapaquery");
    private static final int NODES_SWEPT_IN_A_SECOND = 500;
    private static final int HISTORY_MIB = 64;

    @Override
    public String name() {
        return "opa-fm";
    }

    @Override
    public Path executable() {
        return Path.of("/usr/lib/opa-fm/runtime/sm");
    }

    @Override
    public void check(ClusterOptions options) {
        if (options.kind() != FabricKind.OMNI_PATH) {
            throw new IllegalArgumentException("opa-fm manages Omni-Path: start the fabric with --kind omni-path");
        }
        if (options.topology().nodes().stream().anyMatch(node -> node.ports() > MAX_SWITCH_PORTS)) {
            throw new IllegalArgumentException("opa-fm ignores switches with more than " + MAX_SWITCH_PORTS
                    + " ports: choose a topology with smaller ones");
        }
    }

    @Override
    public List<String> configure(Path home, Path log, @Nullable Path usersConfig, ClusterOptions options)
            throws IOException {
        Path source = usersConfig != null ? usersConfig : STOCK_CONFIG;
        Document config = Xml.parse(source, UserFiles.readText(source, MAX_CONFIG_BYTES));
        Element root = config.getDocumentElement();
        if (usersConfig == null) {
            // It sets memory aside by the size, and would shut out a link that has lost two lanes.
            set(root, "Common/Shared/SubnetSize", subnetSize(options.topology()));
            set(root, "Common/Sm/HFILinkPolicy/MaxDroppedLanes", 3);
            set(root, "Common/Sm/ISLLinkPolicy/MaxDroppedLanes", 3);
            set(root, "Common/Pm/SweepInterval", counterSweepSeconds(options));
            set(root, "Common/Pm/ImageUpdateInterval", 0);
            set(root, "Common/Pm/ShortTermHistory/TotalHistory", 1);
            set(root, "Common/Pm/ShortTermHistory/MaxDiskSpace", HISTORY_MIB);
        }
        for (String part : List.of("Shared", "Sm", "Pm")) {
            set(root, "Fm/" + part + "/LogFile", log);
        }
        set(root, "Common/Shared/CoreDumpLimit", 0);
        set(root, "Fm/Pm/ShortTermHistory/StorageLocation", home);
        Path file = home.resolve("opafm.xml");
        Xml.write(config, file);
        return List.of("-e", "sm_0", "-X", file.toString());
    }

    /** Each step of the path goes to the first child of that name, which is made if there is none. */
    private static void set(Element root, String path, Object value) {
        Element at = root;
        for (String name : path.split("/", -1)) {
            Node child = at.getFirstChild();
            while (child != null && !child.getNodeName().equals(name)) {
                child = child.getNextSibling();
            }
            at = (Element)
                    (child != null
                            ? child
                            : at.appendChild(root.getOwnerDocument().createElement(name)));
        }
        at.setTextContent(value.toString());
    }

    @Override
    public String readyText() {
        return "DISCOVERY CYCLE END";
    }

    /** It counts end ports, and makes room for four times as many ports in all. */
    private static int subnetSize(Topology topology) {
        int endPorts = topology.nodes().stream()
                .mapToInt(node -> node.addresses().size())
                .sum();
        int ports = topology.nodes().stream().mapToInt(Topology.NodePlan::ports).sum();
        return LEAST_SUBNET_SIZE + Math.max(endPorts, ports / 4);
    }

    /** Shorter than the stock 10 s, since the tools get their counters from the last sweep. */
    private static int counterSweepSeconds(ClusterOptions options) {
        return Math.ceilDiv(options.topology().nodes().size(), NODES_SWEPT_IN_A_SECOND);
    }

    /** Until the performance manager has swept twice, opareport finds no errors, because it gets no counters. */
    @Override
    public Optional<Probe> probe(ClusterOptions options) {
        Duration twoSweeps = Duration.ofMillis(1300L * counterSweepSeconds(options));
        return Optional.of(new Probe("PM: Engine starting up", twoSweeps, List.of(PA_QUERY.toString())))
                .filter(_ -> Files.isExecutable(PA_QUERY));
    }
}
