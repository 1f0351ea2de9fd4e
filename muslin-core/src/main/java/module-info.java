/** A virtual InfiniBand, Omni-Path or RoCE cluster. Every package but {@code muslin.api} is internal. */
module muslin {
    requires java.xml;
    requires static transitive org.jspecify;

    exports muslin.api;
}
