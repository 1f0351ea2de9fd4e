package muslin.api;

import java.util.List;
import muslin.cluster.Cluster;
import muslin.cluster.Explanation;
import muslin.cluster.Host;
import org.jspecify.annotations.Nullable;

/**
 * Something that went wrong, and why.
 *
 * @param kind such as {@code drop} or {@code failed completion}
 * @param place the node and port where it happened
 * @param cause in plain words
 * @param count how often it has happened
 * @param text all of this and the QP or the packets concerned, on one line
 */
public record Incident(String kind, String place, String cause, long count, String text) {
    static List<Incident> of(Cluster cluster, @Nullable Host host) {
        return Explanation.of(cluster, host, false).stream()
                .map(found -> new Incident(found.kind(), found.place(), found.cause(), found.count(), found.toString()))
                .toList();
    }

    @Override
    public String toString() {
        return text;
    }
}
