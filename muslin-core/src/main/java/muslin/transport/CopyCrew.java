package muslin.transport;

/** Carries out batches of copies, perhaps while the model goes on. Batches are written in the order of submission. */
public interface CopyCrew {
    /** Does the work at once. */
    CopyCrew ALONE = new CopyCrew() {
        @Override
        public void submit(CopyBatch batch) {
            batch.read();
            batch.write();
        }

        @Override
        public int unfinished() {
            return 0;
        }

        @Override
        public void finishOldest() {}
    };

    /** At most this many batches are ever submitted and not finished. */
    int DEPTH = 4;

    void submit(CopyBatch batch);

    int unfinished();

    /** Returns when the oldest unfinished batch, if any, has been written. */
    void finishOldest();
}
