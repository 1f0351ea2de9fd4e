package muslin.api;

import muslin.cluster.fault.Faults;

/** A fault that has been set. */
public final class InjectedFault implements AutoCloseable {
    private final Model model;
    private final Faults faults;
    private final int id;

    /** Only the model's owner touches it. */
    private long hits;

    InjectedFault(Model model, Faults faults, int id) {
        this.model = model;
        this.faults = faults;
        this.id = id;
    }

    /** How many packets, links or QPs it has hit. */
    public long hits() {
        return model.call(_ -> readHits());
    }

    private long readHits() {
        faults.list().stream().filter(entry -> entry.id() == id).forEach(entry -> hits = entry.fired());
        return hits;
    }

    /** Ends the fault. A pulled link comes up again. */
    @Override
    public void close() {
        model.release(_ -> {
            if (faults.has(id)) {
                readHits();
                faults.clear(id);
            }
        });
    }
}
