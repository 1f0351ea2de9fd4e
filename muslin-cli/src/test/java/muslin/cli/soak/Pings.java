package muslin.cli.soak;

import java.util.SplittableRandom;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.jspecify.annotations.Nullable;

/** Runs of {@code rping -V} between random hosts, each with a new rdma_cm connection. */
final class Pings {
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS = 10_000;

    /** A fault may leave rping waiting for a message that will never come. */
    private static final int PATIENCE_UNDER_FAULTS_S = 10;

    private static final int PATIENCE_S = 100;

    private final Stage stage;
    private final SplittableRandom random;
    private @Nullable Running run;
    int started;
    int finished;

    Pings(Stage stage, SplittableRandom random) {
        this.stage = stage;
        this.random = random;
    }

    /** Keeps one going. Under faults it may fail in any way, but for a wrong byte. */
    void tend() {
        if (run == null || !run.isRunning()) {
            awaitEnd();
            run = start(PATIENCE_UNDER_FAULTS_S);
        }
    }

    void awaitEnd() {
        if (run != null) {
            finished += run.status() == 0 ? 1 : 0;
            requireRightBytes(run);
            run = null;
        }
    }

    /** With no fault at work, a run must succeed. */
    void requireSuccess() {
        run = start(PATIENCE_S);
        run.succeed();
        awaitEnd();
    }

    private static void requireRightBytes(Running run) {
        if (run.toString().contains("data mismatch")) {
            throw new AssertionError("a wrong byte: " + run);
        }
    }

    /** Nothing outside shows that the server listens, so the client tries until it is not rejected. */
    private Running start(int patienceS) {
        return stage.start("""
                ping="timeout -s KILL %d rping -V -C 20 -S %d -p %d"
                muslin on %s $ping -s & server=$!
                while sleep 0.2; said=$(muslin on %s $ping -c -a %4$s 2>&1); status=$?
                    [[ $said == *REJECTED* ]] && kill -0 $server; do :; done
                echo "$said"
                [ $status = 0 ] || kill -KILL -- -$server
                wait $server && exit $status""".formatted(
                        patienceS,
                        random.nextInt(64, 65_000),
                        FIRST_PORT + started++ % PORTS,
                        Soak.anyHost(random),
                        Soak.anyHost(random)));
    }
}
