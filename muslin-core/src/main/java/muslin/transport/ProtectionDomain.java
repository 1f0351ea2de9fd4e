package muslin.transport;

/** Ties regions to the queue pairs that may use them. */
public final class ProtectionDomain extends Shared {}
