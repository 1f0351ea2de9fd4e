package muslin.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The help of {@code muslin mpirun}, which the launcher carries out. */
@Command(
        description = "Run Open MPI's mpirun, with its ranks on virtual hosts and its traffic on the fabric.",
        customSynopsis = "muslin mpirun [--name NAME] ARGS...",
        exitCodeOnInvalidInput = Main.FAILED_TO_RUN,
        footer = {
            "%nEach rank gets a host of its own while there are enough. If no fabric is running, a private one with a"
                    + " host for each rank lasts for the job. Your own OMPI_MCA_* and UCX_* settings win.",
            "%nExamples:",
            "  muslin mpirun -np 4 ./solver",
            "  muslin run -t fat-tree:radix=4,levels=2 -- muslin mpirun -np 8 ./solver"
        })
final class MpirunCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "ARGS", description = "The arguments of mpirun.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() {
        throw new IllegalArgumentException("mpirun runs through the 'muslin' launcher");
    }
}
