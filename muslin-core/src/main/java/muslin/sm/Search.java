package muslin.sm;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import muslin.sm.Subnet.Station;

/**
 * The work that answers a query, one port at a time.
 *
 * @param size how many records a port has at most, which must be cheap to tell
 */
record Search(List<Station> subjects, ToLongFunction<Station> size, Consumer<Station> lister) {
    static final Search NOTHING = new Search(List.of(), _ -> 0, _ -> {});
}
