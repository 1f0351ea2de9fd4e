package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import muslin.Fabric;
import muslin.cli.config.FabricFlags;
import muslin.live.MemoryProbe;
import muslin.text.Nearest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code muslin doctor}. */
@Command(
        description = "Check that programs can run on a fabric here, and say how to mend what is amiss.",
        footer = "%nThe status is 1 if a check has failed. After a warning, Muslin works but is slower or does less.")
final class DoctorCommand implements Callable<Integer> {
    private static final long FEW_FILES = 4096;

    /** The fabric maps so much, sparsely, for each open device. */
    private static final long DEVICE_BYTES = 16L << 30;

    private static final String TRANSFER = """
            timeout 10 ibv_rc_pingpong -c -n 100 &
            for try in $(seq 50); do
                sleep 0.1
                timeout 10 muslin on node2 ibv_rc_pingpong -c -n 100 node1 2>/dev/null && break
                kill -0 $! 2>/dev/null || break
            done
            wait $!""";

    private enum Grade {
        OK,
        WARN,
        FAIL
    }

    private boolean failed;

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean provider =
                Files.exists(Path.of("/etc/libibverbs.d/rxe.driver")) || System.getenv("RDMAV_DRIVERS") != null;
        check(
                provider,
                Grade.FAIL,
                "provider",
                "libibverbs has the rxe provider",
                "libibverbs lacks the rxe provider, so verbs programs find no device",
                "sudo apt-get install ibverbs-providers");
        checkTools();
        checkMemory();
        checkLimits();
        checkFabric();
        return failed ? 1 : 0;
    }

    private void checkTools() {
        List<String> absent = Stream.of(
                        Map.entry("ibv_rc_pingpong", "ibverbs-utils"),
                        Map.entry("ib_write_bw", "perftest"),
                        Map.entry("ibstat", "infiniband-diags"))
                .filter(tool -> !isInstalled(tool.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        check(
                absent.isEmpty(),
                Grade.WARN,
                "tools",
                "the demo's stock programs are installed",
                "the demo lacks some of its stock programs",
                "sudo apt-get install " + String.join(" ", absent));
    }

    private static boolean isInstalled(String program) {
        return Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }

    private void checkMemory() throws IOException {
        check(
                MemoryProbe.worksByDescriptor(),
                Grade.FAIL,
                "memory",
                "/proc/self/mem can be written",
                "/proc/self/mem cannot be written, so no data can reach a program",
                "mount /proc read-write, or run outside this sandbox");
        check(
                MemoryProbe.worksByPid(),
                Grade.WARN,
                "bulk copies",
                "process_vm_readv and process_vm_writev are allowed",
                "process_vm_readv or process_vm_writev is forbidden, so large messages are slower",
                "allow them in the seccomp profile; with Docker, add --cap-add SYS_PTRACE");
        String scope = setting("/proc/sys/kernel/yama/ptrace_scope");
        check(
                !scope.matches("[23]"),
                Grade.WARN,
                "Yama",
                "a program can admit the fabric to its memory",
                "ptrace_scope is " + scope + ", so large messages are slower",
                "sudo sysctl kernel.yama.ptrace_scope=1 (from 3, only by a reboot)");
        check(
                !setting("/sys/kernel/mm/transparent_hugepage/enabled").contains("[never]"),
                Grade.WARN,
                "huge pages",
                "they are not switched off",
                "they are switched off, so large messages may be slower",
                "echo madvise | sudo tee /sys/kernel/mm/transparent_hugepage/enabled");
    }

    /** Empty if the kernel has no such thing. */
    private static String setting(String file) throws IOException {
        return Files.isReadable(Path.of(file))
                ? Files.readAllLines(Path.of(file)).getFirst()
                : "";
    }

    private void checkLimits() throws IOException {
        long files = limit("open files");
        check(
                files >= FEW_FILES,
                Grade.WARN,
                "open files",
                "the fabric may have " + files,
                "the fabric may have only " + files + ", and needs several for each program",
                "raise nofile in /etc/security/limits.conf; with Docker, add --ulimit nofile=65536");
        check(
                limit("file size") >= DEVICE_BYTES,
                Grade.FAIL,
                "file size",
                "a device's sparse memory fits",
                "the limit is below a device's 16 GiB of sparse memory",
                "ulimit -f unlimited");
        check(
                limit("address space") == Long.MAX_VALUE,
                Grade.WARN,
                "address space",
                "it has no limit",
                "it is limited, and the fabric maps 16 GiB for each open device",
                "ulimit -v unlimited");
        int cores = Runtime.getRuntime().availableProcessors();
        check(
                cores > 1,
                Grade.WARN,
                "cores",
                "there are " + cores,
                "polling programs and the fabric must share one",
                "give the machine or the container a second core");
    }

    /** The soft limit. */
    private static long limit(String name) throws IOException {
        String value =
                Files.readString(Path.of("/proc/self/limits")).replaceFirst("(?s).*Max " + name + " +(\\w+).*", "$1");
        return value.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(value);
    }

    private void checkFabric() throws InterruptedException {
        try (Fabric fabric = Launch.privately(new FabricFlags())) {
            print(Grade.OK, "fabric", "one starts in " + fabric.directory().getParent());
            String trouble = troubleWith(
                    fabric, "grep -q ACTIVE /sys/class/infiniband/*/ports/1/state && test $(uname -n) = node1");
            check(
                    trouble == null,
                    Grade.FAIL,
                    "shim",
                    "a program sees its host and an active port",
                    "a program sees no port: " + trouble,
                    "Muslin must lie on a file system without noexec, and be built for this machine's glibc");
            if (!failed && isInstalled("ibv_rc_pingpong")) {
                trouble = troubleWith(fabric, TRANSFER);
                check(
                        trouble == null,
                        Grade.FAIL,
                        "transfer",
                        "ibv_rc_pingpong moves data between two hosts",
                        "ibv_rc_pingpong has failed: " + trouble,
                        "mend the warnings above; then run it under 'muslin run' and ask 'muslin why'");
            }
        } catch (IOException failure) {
            check(
                    false,
                    Grade.FAIL,
                    "fabric",
                    "",
                    "none can start: " + failure,
                    "set MUSLIN_TMPDIR to a short, writable directory without a space or colon in its path");
        }
    }

    /** What a failed script has printed, on one line. */
    private static @Nullable String troubleWith(Fabric fabric, String script) throws IOException, InterruptedException {
        Process shell = fabric.command("node1", List.of("sh", "-c", script))
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        return shell.waitFor() == 0 ? null : output.strip().replaceAll("\\s+", " ");
    }

    private void check(boolean holds, Grade otherwise, String subject, String good, String bad, String remedy) {
        print(holds ? Grade.OK : otherwise, subject, holds ? good : bad);
        if (!holds) {
            System.out.printf("%21sto mend: %s%n", "", remedy);
            failed |= otherwise == Grade.FAIL;
        }
    }

    private static void print(Grade grade, String subject, String finding) {
        System.out.printf("%-5s %-14s %s%n", Nearest.label(grade), subject, finding);
    }
}
