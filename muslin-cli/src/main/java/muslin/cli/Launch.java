package muslin.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import muslin.Fabric;
import muslin.FabricSetup;
import muslin.cli.config.CaptureFile;
import muslin.cli.config.FabricFlags;
import muslin.cli.config.Yaml;
import muslin.cli.manager.ManagerProcess;
import muslin.cli.manager.ManagerProgram;
import muslin.live.Installation;

/** Starts a fabric in this process, with the capture, the page and the manager that its options ask for. */
final class Launch {
    private Launch() {}

    /** A fabric that only the command's own children are meant to find. */
    static Fabric privately(FabricFlags flags) throws IOException, InterruptedException {
        return named(flags, "run." + Integer.toHexString(new SplittableRandom().nextInt()));
    }

    static Fabric named(FabricFlags flags, String name) throws IOException, InterruptedException {
        Yaml.Mapping file = flags.readFile();
        FabricSetup setup = flags.setup(file);
        CaptureFile capture = flags.capture(file);
        ManagerProgram program = flags.realManager(file);
        if (program != null) {
            program.check(setup.options());
        }
        OptionalInt webPort = flags.webPort(file);
        Fabric fabric = Fabric.start(name, setup, installation());
        try {
            if (capture != null) {
                capture.start(fabric);
            }
            if (webPort.isPresent()) {
                System.err.println("muslin: the web page is at " + WebCommand.serve(fabric, webPort.getAsInt()));
            }
            ControlServer.serve(fabric);
            if (program != null) {
                ManagerProcess.start(
                        fabric, new ManagerProcess.Request(program, "node1", null, List.of(), fabric.directory()));
            }
        } catch (IOException | IllegalArgumentException failure) {
            fabric.close();
            throw failure;
        }
        return fabric;
    }

    static Installation installation() {
        return new Installation(
                Path.of(System.getProperty("muslin.launcher")), Path.of(System.getProperty("muslin.shim")));
    }
}
