package muslin.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import muslin.cluster.FabricKind;
import muslin.kernel.KernelException;

/** An input is a kind of fabric, and the steps of a program that already has objects to refer to. */
abstract class ProgramTarget<S> implements Target {
    interface Example<S> {
        void play(S state, Script script) throws KernelException;
    }

    private final Map<FabricKind, List<Step>> openings = new EnumMap<>(FabricKind.class);

    /** What every input starts after. The model is deterministic, so handles and keys are the same each time. */
    abstract S open(Script script) throws KernelException;

    abstract List<Example<S>> examples(FabricKind kind) throws KernelException;

    /** Whether the examples' packets are seeds too. */
    abstract boolean forges();

    @Override
    public final List<byte[]> seeds() throws KernelException {
        var seeds = new ArrayList<byte[]>();
        for (FabricKind kind : FabricKind.values()) {
            for (Example<S> example : examples(kind)) {
                var script = new Script(kind);
                S state = open(script);
                script.take();
                if (forges()) {
                    script.watchPackets();
                }
                example.play(state, script);
                script.forgeries().forEach(steps -> seeds.add(input(kind, steps)));
                seeds.add(input(kind, script.take()));
                script.program.exit();
            }
        }
        return seeds;
    }

    private static byte[] input(FabricKind kind, List<Step> steps) {
        return (kind.ordinal()
                        + String.join(
                                Step.SEPARATOR, steps.stream().map(Step::text).toList()))
                .getBytes(ISO_8859_1);
    }

    @Override
    public final boolean run(byte[] input) throws KernelException {
        if (input.length == 0) {
            return false;
        }
        FabricKind kind = FabricKind.values()[Math.floorMod(input[0] - '0', FabricKind.values().length)];
        var program = new Program(kind);
        for (Step step : opening(kind)) {
            step.perform(program);
        }
        boolean accepted = true;
        for (String text : new String(input, 1, input.length - 1, ISO_8859_1).split(Step.SEPARATOR, -1)) {
            try {
                Step.parse(text).perform(program);
            } catch (KernelException refusal) {
                accepted = false;
            }
        }
        Step.PAUSE.perform(program);
        program.exit();
        return accepted;
    }

    private List<Step> opening(FabricKind kind) throws KernelException {
        if (!openings.containsKey(kind)) {
            var script = new Script(kind);
            open(script);
            openings.put(kind, script.take());
            script.program.exit();
        }
        return openings.get(kind);
    }
}
