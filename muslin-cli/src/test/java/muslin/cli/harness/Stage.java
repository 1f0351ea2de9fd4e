package muslin.cli.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A copy of the built product in a directory of its own, used as an ordinary user would: when the tests run as root,
 * everything here runs as nobody.
 */
public final class Stage implements AutoCloseable {
    public static final Path CHECKOUT =
            Path.of(System.getProperty("muslin.checkout")).toAbsolutePath().normalize();
    static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    private static final int NOBODY = 65_534;

    /** Takes the place of the build's, for scripts/sanitize. */
    private static final String OTHER_SHIM = System.getProperty("muslin.shim");

    private final Path home;
    private final List<Running> started = new ArrayList<>();

    public Stage() throws IOException {
        home = Files.createTempDirectory(Path.of("/tmp"), "stage");
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
        asSelf(
                "cd \"$1\" && cp -a --parents muslin scripts/*.sh target/dist/lib \"$2\" && cd \"$2\""
                        + " && mkdir bin && ln -s ../muslin bin/muslin && chmod -R a+rX . && mkdir -m 777 run work",
                CHECKOUT.toString(),
                home.toString());
        if (OTHER_SHIM != null) {
            Files.write(home.resolve("target/dist/lib/libmuslin.so"), Files.readAllBytes(Path.of(OTHER_SHIM)));
        }
    }

    /** Compiles a folder of {@code src/test/c} into a program of that name on the stage's PATH. */
    public void compile(String program, String... libraries) {
        asSelf(
                "gcc -O2 -Wall -Wextra -Werror \"$1\"/*.c -o \"$2\" $3 && chmod a+rx \"$2\"",
                CHECKOUT.resolve("muslin-cli/src/test/c").resolve(program).toString(),
                home.resolve("bin").resolve(program).toString(),
                String.join(" ", libraries));
    }

    public void compileMpi(String program) {
        compile(program, run("mpicc --showme:compile; mpicc --showme:link").replace('\n', ' '));
    }

    private static void asSelf(String script, String... arguments) {
        startAsSelf(script, arguments).succeed();
    }

    static Running startAsSelf(String script, String... arguments) {
        var command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        command.addAll(List.of(arguments));
        return new Running(new ProcessBuilder(command), script);
    }

    /** Starts a bash script. A script that is one command becomes that command, process id and all. */
    public Running start(String script) {
        return start(script, NOBODY);
    }

    /** The same as another user. Only root can do that. */
    public Running startAsStranger(String script) {
        return start(script, NOBODY - 1);
    }

    private Running start(String script, int user) {
        var command = new ArrayList<String>();
        if (IS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + user, "--regid=" + user, "--clear-groups"));
        }
        // A test runner may have been started in the background, where Ctrl-C is ignored.
        command.addAll(List.of("env", "--default-signal=INT", "bash", "-c", script));
        var builder = new ProcessBuilder(command).directory(home.resolve("work").toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(List.of("MUSLIN_JAVA_OPTIONS", "ASAN_OPTIONS"));
        environment.put("PATH", home.resolve("bin") + ":/usr/bin:/bin");
        environment.put("HOME", home.resolve("work").toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("MUSLIN_TMPDIR", home.resolve("run").toString());
        started.add(new Running(builder, script));
        return started.getLast();
    }

    /** The standard output of a script that must succeed. */
    public String run(String script) {
        return start(script).succeed();
    }

    /** Runs a server on one host and, once it listens, a client on another. Returns the client's output. */
    public String pair(String serverHost, String server, int port, String clientHost, String client) {
        Running serving = serve(serverHost, server, port);
        String output = run("muslin on " + clientHost + " " + client);
        serving.succeed();
        return output;
    }

    public Running serve(String host, String server, int port) {
        Running serving = start("muslin on " + host + " " + server);
        serving.awaitListening(port);
        return serving;
    }

    /** Nothing outside shows that an rdma_cm server listens, so the client tries for as long as the server runs. */
    public Running startOnceListening(Running server, String client) {
        return start("for try in {1..50}; do sleep 0.2; %s && exit; kill -0 %d || break; done; false"
                .formatted(client, server.pid()));
    }

    /** A port counter of a host, as a program there reads it. */
    public long sysfs(String host, String counter) {
        return Long.parseLong(run("muslin on " + host + " cat /sys/class/infiniband/muslin0/ports/1/" + counter)
                .strip());
    }

    /** What fabrics have left in the directory that they all use. */
    public List<String> leftFiles() {
        return List.of(home.resolve("run").toFile().list());
    }

    /** The processes that descend from this stage's scripts, wherever they have been reparented to. */
    public List<ProcessHandle> leftProcesses() {
        return ProcessHandle.allProcesses().filter(this::isOurs).toList();
    }

    private boolean isOurs(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                    .contains("MUSLIN_TMPDIR=" + home.resolve("run"));
        } catch (IOException endedOrNotOurs) {
            return false;
        }
    }

    public void killStarted() {
        started.forEach(Running::kill);
    }

    @Override
    public void close() {
        killStarted();
        leftProcesses().forEach(ProcessHandle::destroyForcibly);
        asSelf("rm -rf \"$1\" || rm -rf \"$1\"", home.toString());
    }
}
