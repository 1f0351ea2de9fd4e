package muslin.cli.manager;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import muslin.cluster.ClusterOptions;
import muslin.cluster.FabricKind;
import muslin.text.Nearest;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;

/** OpenSM. Of the machine's own files for it, it reads none. */
final class OpenSmProgram implements ManagerProgram {
    private static final int MAX_CONFIG_BYTES = 1 << 20;

    @Override
    public String name() {
        return "opensm";
    }

    @Override
    public Path executable() {
        return Path.of("/usr/sbin/opensm");
    }

    @Override
    public void check(ClusterOptions options) {
        if (options.kind() != FabricKind.INFINIBAND) {
            throw new IllegalArgumentException(
                    "opensm manages InfiniBand, and this fabric is " + Nearest.label(options.kind()));
        }
    }

    /** Of two lines for one setting the later counts. */
    @Override
    public List<String> configure(Path home, Path log, @Nullable Path usersConfig, ClusterOptions options)
            throws IOException {
        Path config = Files.writeString(home.resolve("opensm.conf"), """
                partition_config_file %1$s/partitions.conf
                qos_policy_file %1$s/qos-policy.conf
                prefix_routes_file %1$s/prefix-routes.conf
                %2$s
                force_log_flush TRUE
                daemon FALSE
                """.formatted(
                home,
                usersConfig == null
                        ? ""
                        : UserFiles.readText(usersConfig, MAX_CONFIG_BYTES).replace("\r", "")));
        return List.of("--config", config.toString(), "--log_file", log.toString());
    }

    @Override
    public String readyText() {
        return "SUBNET UP";
    }
}
