package muslin.cli.fuzz;

import java.util.List;

/** A parser of ours, with whatever it needs around it to be reached in depth. */
public interface Target {
    /** Sound inputs for the fuzzer to start from. */
    List<byte[]> seeds() throws Exception;

    /** Returns whether the input was accepted in full. Any exception is a fault. */
    boolean run(byte[] input) throws Exception;
}
