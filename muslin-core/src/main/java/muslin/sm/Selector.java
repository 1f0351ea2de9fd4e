package muslin.sm;

import java.util.List;
import java.util.stream.IntStream;
import muslin.bits.Field;
import muslin.wire.Mtu;
import muslin.wire.ib.Sa;

/** A field that a request bounds, in place of giving its value: an MTU, a rate or a lifetime. */
record Selector(Field selector, Field value, Scale scale) {
    /** The codes of one quantity, from the least to the greatest. */
    record Scale(List<Integer> codes) {
        static final Scale MTU = counting(1, Mtu.MAX_CODE);
        static final Scale LIFETIME = counting(0, 63);

        private static Scale counting(int first, int last) {
            return new Scale(IntStream.rangeClosed(first, last).boxed().toList());
        }

        int rank(int code) {
            return codes.indexOf(code);
        }
    }

    static final int NONE = -1;

    private static final int GREATER = 0;
    private static final int LESS = 1;
    private static final int BEST = 3;

    private int asked(Query query) {
        return query.gives(value) ? query.get(selector, BEST) : BEST;
    }

    boolean isValid(Query query) {
        return asked(query) == BEST || scale.rank(query.get(value, 0)) >= 0;
    }

    /** The greatest code up to the limit that the query accepts, or {@link #NONE}. */
    int choose(Query query, int limit) {
        int asked = asked(query);
        if (asked == BEST) {
            return limit;
        }
        int bound = scale.rank(query.get(value, 0));
        int most = scale.rank(limit);
        int rank = switch (asked) {
            case GREATER -> most > bound ? most : NONE;
            case LESS -> Math.min(most, bound - 1);
            default -> most >= bound ? bound : NONE;
        };
        return rank < 0 ? NONE : scale.codes.get(rank);
    }

    boolean accepts(Query query, byte[] record) {
        return choose(query, value.get(record, 0)) == value.get(record, 0);
    }

    /** Puts the choice into the record; false if there is none. */
    boolean settle(Query query, int limit, byte[] record) {
        int chosen = choose(query, limit);
        selector.set(record, 0, Sa.EXACTLY);
        value.set(record, 0, chosen);
        return chosen != NONE;
    }
}
