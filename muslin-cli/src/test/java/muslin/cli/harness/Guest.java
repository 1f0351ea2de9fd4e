package muslin.cli.harness;

import java.nio.file.Path;

/** A virtual machine with the kernel's Soft-RoCE at {@link Namespaces#FAR}. It runs one command at a time. */
public final class Guest implements AutoCloseable {
    public static final Path TOOL = Stage.CHECKOUT.resolveSibling("shared/tools/rdma-guest");

    /** The words that, put before a command, run it in the guest. */
    public static final String PREFIX = "./in-guest ";

    private static final String SERVE = """
            echo ready
            until [ -e stop ]; do
                [ -e job ] || { sleep 0.2; continue; }
                mv job taken; timeout 100 sh taken >output 2>&1; echo $? >ending; mv ending status
            done
            """;

    private static final String PREPARE = """
            mkdir -m 777 guest; cat >in-guest <<'END' && chmod +x in-guest && pwd
            #!/bin/sh
            cd guest; echo "exec $*" >fresh; mv fresh job
            until [ -e status ]; do sleep 0.05; done
            read -r status <status; cat output; rm -f status; exit "$status"
            END
            """;

    private final Stage stage;
    private final Running machine;

    public Guest(Stage stage, Namespaces namespaces) {
        this.stage = stage;
        String folder = stage.run(PREPARE).strip() + "/guest";
        // The tool fetches its kernel on first use, which it cannot do inside the namespace.
        Stage.startAsSelf(
                        "test -e \"${XDG_CACHE_HOME:-$HOME/.cache}\"/rdma-guest/linux-image-amd64/release || \"$1\" -- true",
                        TOOL.toString())
                .succeed();
        machine = Stage.startAsSelf(
                "exec " + (Stage.IS_ROOT ? "nsenter --net --target " + namespaces.nearPid() + " " : namespaces.near())
                        + "\"$1\" --cpus 1 --mem 1G --tap near --addr \"$2\"/24 --out \"$3\" -- sh -c \"cd $3; $4\"",
                TOOL.toString(),
                Namespaces.FAR,
                folder,
                SERVE);
        machine.awaitOutput("ready");
    }

    @Override
    public void close() {
        stage.run("touch guest/stop");
        machine.succeed();
    }
}
