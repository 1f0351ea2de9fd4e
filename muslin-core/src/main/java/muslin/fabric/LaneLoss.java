package muslin.fabric;

/** The packets that a lane did not send. */
public enum LaneLoss {
    DISCARDED,
    /** Those among them that outlived the head of the queue. */
    EXPIRED
}
