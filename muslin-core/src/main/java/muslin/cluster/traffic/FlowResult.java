package muslin.cluster.traffic;

import org.jspecify.annotations.Nullable;

/**
 * What has become of a flow. Times count from the start of its workload.
 *
 * @param bytes null for an endless flow
 * @param finishUs when the sender had its last completion; null unless the flow finished
 * @param gbps the delivered payload over the time that the flow ran
 * @param cause why it failed
 */
public record FlowResult(
        String src,
        String dst,
        int sl,
        @Nullable Long bytes,
        long deliveredBytes,
        String state,
        @Nullable Double startUs,
        @Nullable Double finishUs,
        double gbps,
        @Nullable String cause) {}
