package muslin.transport;

import java.util.function.LongConsumer;

/** {@code -Dmuslin.seeds=N} runs more seeds, and {@code -Dmuslin.seed=S} only the one that a failure names. */
final class Seeds {
    private Seeds() {}

    /** Returns whether there were at least as many as usual. */
    static boolean run(Class<?> test, long usual, LongConsumer run) {
        Long chosen = Long.getLong("muslin.seed");
        long first = chosen == null ? 0 : chosen;
        long count = Long.getLong("muslin.seeds", chosen == null ? usual : 1);
        for (long seed = first; seed < first + count; seed++) {
            try {
                run.accept(seed);
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(
                        "seed %d failed; repeat it with scripts/test -Dtest=%s -Dmuslin.seed=%d%n%s"
                                .formatted(seed, test.getSimpleName(), seed, failure),
                        failure);
            }
        }
        return count >= usual;
    }
}
