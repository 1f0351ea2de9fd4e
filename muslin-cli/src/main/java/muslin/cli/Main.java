package muslin.cli;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muslin.Fabric;
import muslin.cli.simulate.SimulateCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The {@code muslin} command. */
@Command(
        name = "muslin",
        description = "A virtual InfiniBand cluster for unmodified RDMA programs, with no root, module or hardware.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Version.class,
        footer = "%nStart with 'muslin demo'. 'muslin COMMAND --help' says more.")
public final class Main {

    /** For commands whose own status must not be taken for that of the program that they run. */
    static final int FAILED_TO_RUN = 125;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    /** What the build has put into the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"muslin " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    private Main() {}

    public static void main(String[] typed) {
        String[] arguments = typed.length == 0 || !typed[0].equals("help")
                ? typed
                : typed.length == 1 ? new String[] {"--help"} : new String[] {typed[1], "--help"};
        // A broken model must not linger half alive. The undertaker tells the programs and removes the files.
        Thread.setDefaultUncaughtExceptionHandler((_, bug) -> {
            explainCrash(bug);
            Runtime.getRuntime().halt(FAILED_TO_RUN);
        });
        int status = Shortcut.run(arguments)
                .orElseGet(() -> commandLine(arguments, null).execute(arguments));
        ControlServer.stop();
        System.exit(status);
    }

    private static void explainCrash(Throwable bug) {
        if (bug instanceof OutOfMemoryError) {
            System.err.println("muslin: out of memory (" + bug.getMessage() + "). The heap may take "
                    + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB; for more, set MUSLIN_JAVA_OPTIONS=-Xmx8g or the like");
        } else {
            bug.printStackTrace();
        }
    }

    /** With a fabric, the commands that concern a running one act on it instead of looking for it. */
    static CommandLine commandLine(String[] arguments, @Nullable Fabric fabric) {
        var commands = new LinkedHashMap<String, Object>();
        commands.put("demo", new DemoCommand());
        commands.put("run", new RunCommand());
        commands.put("up", new UpCommand());
        commands.put("down", new DownCommand(fabric));
        commands.put("on", new OnCommand());
        commands.put("mpirun", new MpirunCommand());
        commands.put("sm", new SmCommand(fabric));
        commands.put("status", new StatusCommand(fabric));
        commands.put("counters", new CountersCommand(fabric));
        commands.put("top", new TopCommand(fabric));
        commands.put("web", new WebCommand(fabric));
        commands.put("sysfs", new SysfsCommand(fabric));
        commands.put("inspect", new InspectCommand(fabric));
        commands.put("why", new WhyCommand(fabric));
        commands.put("fault", new FaultCommand(fabric));
        commands.put("capture", new CaptureCommand(fabric));
        commands.put("traffic", new TrafficCommand(fabric));
        commands.put("console", new ConsoleCommand(fabric));
        commands.put("simulate", new SimulateCommand());
        commands.put("topology", new TopologyCommand());
        commands.put("doctor", new DoctorCommand());
        commands.put("completion", new CompletionCommand());
        // Reading a command's annotations is much of the start-up time.
        if (arguments.length > 0 && commands.containsKey(arguments[0])) {
            commands.keySet().retainAll(List.of(arguments[0]));
        }
        var commandLine = new CommandLine(new Main());
        for (Map.Entry<String, Object> command : commands.entrySet()) {
            commandLine.addSubcommand(command.getKey(), command.getValue());
        }
        return commandLine
                .setExpandAtFiles(false)
                .setStopAtPositional(
                        commands.size() == 1 && (commands.containsKey("run") || commands.containsKey("on")))
                .setParameterExceptionHandler(Main::refuse)
                .setExecutionExceptionHandler(Main::report);
    }

    private static int refuse(CommandLine.ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        if (arguments.length == 0) {
            command.usage(command.getErr());
        } else {
            command.getErr().println("muslin: " + mistake.getMessage());
            if (!CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr())) {
                command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
            }
        }
        return command.getCommandSpec().exitCodeOnInvalidInput();
    }

    private static int report(Exception failure, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        if (!(failure instanceof IOException || failure instanceof IllegalArgumentException)) {
            throw failure;
        }
        // The message of a file system exception is often the bare path.
        boolean bare = failure instanceof FileSystemException;
        command.getErr().println("muslin: " + (bare ? failure : failure.getMessage()));
        CommandSpec spec = command.getCommandSpec();
        return failure instanceof IOException ? spec.exitCodeOnExecutionException() : spec.exitCodeOnInvalidInput();
    }
}
