package muslin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import muslin.Fabric;
import muslin.cli.config.WebPort;
import muslin.cli.web.WebServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin web}. */
@Command(
        description = "Serve a running fabric's live page and /metrics on 127.0.0.1, and print the URL.",
        footer = "%nThe page stays until the fabric stops. If it is being served already, the same URL is printed.")
final class WebCommand extends FabricCommand {

    /** A process has one fabric. */
    private static @Nullable WebServer server;

    @Parameters(arity = "0..1", paramLabel = "PORT", description = "Default: any free port.")
    String port = String.valueOf(WebPort.ANY);

    @Option(names = "--stop", description = "Stop serving. The token is then void.")
    boolean stop;

    WebCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) throws IOException {
        if (stop) {
            stopServing();
        } else {
            out.println(serve(fabric, WebPort.parse(port)));
        }
    }

    /** Returns the URL. */
    static synchronized String serve(Fabric fabric, int port) throws IOException {
        if (server == null) {
            server = new WebServer(fabric, port);
            fabric.onClose(WebCommand::stopServing);
        } else if (port != WebPort.ANY && port != server.port()) {
            throw new IllegalArgumentException(
                    "the page is on port " + server.port() + " already: 'muslin web --stop' ends that");
        }
        return server.url();
    }

    private static synchronized void stopServing() {
        if (server != null) {
            server.stop();
            server = null;
        }
    }
}
