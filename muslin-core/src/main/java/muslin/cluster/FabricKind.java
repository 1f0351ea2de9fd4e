package muslin.cluster;

import muslin.cluster.roce.RoceDialect;

/** The technology that a cluster passes for. */
public enum FabricKind {
    INFINIBAND,
    OMNI_PATH,
    ROCE;

    public String defaultDeviceName() {
        return this == OMNI_PATH ? "hfi1_0" : ClusterOptions.DEFAULT_DEVICE_NAME;
    }

    public Dialect dialect() {
        return switch (this) {
            case INFINIBAND -> Dialect.INFINIBAND;
            case OMNI_PATH -> new OmniPathDialect();
            case ROCE -> new RoceDialect();
        };
    }
}
