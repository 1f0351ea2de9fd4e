package muslin.cli.soak;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.jspecify.annotations.Nullable;

/** Two OpenSMs that take over from the built-in manager, and then from each other. */
final class Managers {
    private static final List<String> HOSTS = List.of("node1", "node16");

    private final Stage stage;
    private final Map<String, Long> pids = new HashMap<>();
    private @Nullable String fallen;
    int failovers;

    Managers(Stage stage) {
        this.stage = stage;
    }

    void takeOver() {
        // A trap may be lost, so they also sweep unasked.
        stage.run(
                "printf '%s\\n' 'sweep_interval 2' 'sminfo_polling_timeout 1000' 'polling_retry_number 3' >opensm.conf");
        HOSTS.forEach(this::start);
    }

    private void start(String host) {
        String said = stage.run("muslin sm opensm --config opensm.conf --on " + host);
        pids.put(host, Long.parseLong(said.replaceAll("(?s).*as process (\\d+).*", "$1")));
    }

    void killMaster() {
        if (!pids.isEmpty()) {
            fallen = HOSTS.stream().filter(this::isMaster).findFirst().orElse(HOSTS.getFirst());
            stage.run("kill -KILL " + pids.get(fallen));
        }
    }

    /** Waits for the survivor to be master, and gives it a rival again. */
    void recover() {
        if (fallen != null) {
            String survivor = HOSTS.get(1 - HOSTS.indexOf(fallen));
            Running.await(
                    () -> isMaster(survivor) && allFollow(survivor),
                    () -> "the manager on " + survivor + " to take over");
            failovers++;
            start(fallen);
            fallen = null;
            Running.await(
                    () -> HOSTS.stream()
                                            .filter(this::isMaster)
                                            .filter(this::allFollow)
                                            .count()
                                    == 1
                            && HOSTS.stream().anyMatch(host -> state(host).contains("STANDBY")),
                    () -> "a master and a standby");
        }
    }

    private boolean isMaster(String host) {
        return state(host).contains("SMINFO_MASTER");
    }

    private String state(String host) {
        return stage.run("muslin on " + host + " sminfo -D 0; true");
    }

    private boolean allFollow(String master) {
        return stage.run("""
                        port=/sys/class/infiniband/muslin0/ports/1
                        muslin on %s cat $port/lid
                        for n in {1..%d}; do muslin on node$n cat $port/sm_lid; done""".formatted(master, Soak.HOSTS)).lines().distinct().count() == 1;
    }
}
