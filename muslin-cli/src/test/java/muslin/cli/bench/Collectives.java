package muslin.cli.bench;

import java.util.List;
import java.util.function.Predicate;
import muslin.cli.harness.Stage;

/** Times MPI's collective operations through {@code muslin mpirun}, and over Open MPI's TCP transport. */
final class Collectives {
    private static final String OVER_TCP =
            "mpirun --oversubscribe --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo";

    private final Stage stage;
    private final Table table;

    /** Needs a fabric of eight hosts, so that no two ranks share memory. */
    Collectives(Stage stage, Table table) {
        this.stage = stage;
        this.table = table;
        stage.compileMpi("mpi-time");
    }

    void measure(Predicate<String> selected) {
        for (String operation : List.of("allreduce", "alltoall")) {
            for (int ranks : new int[] {2, 8}) {
                for (int bytes : new int[] {8, 1 << 20}) {
                    String row = "MPI %s, %d ranks, %s".formatted(operation, ranks, Table.size(bytes));
                    if (selected.test(row)) {
                        String job = " -np %d mpi-time %s %d".formatted(ranks, operation, bytes);
                        double tcp = table.recording ? Perftest.numbers(stage.run(OVER_TCP + job))[1] : 0;
                        table.add(row, "us", microsOnFabric(job, "node" + ranks, bytes), tcp);
                    }
                }
            }
        }
    }

    private double microsOnFabric(String job, String lastHost, int bytes) {
        long before = stage.sysfs(lastHost, "counters/port_rcv_data");
        double[] callsAndMicros = Perftest.numbers(stage.run("muslin mpirun" + job));
        if (4 * (stage.sysfs(lastHost, "counters/port_rcv_data") - before) < callsAndMicros[0] * bytes) {
            throw new AssertionError("the fabric did not carry the data of mpirun" + job);
        }
        return callsAndMicros[1];
    }
}
