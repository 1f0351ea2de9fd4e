package muslin.transport;

/** Carries out batches of copies, perhaps while the model goes on. Batches are written in the order of submission. */
public interface CopyCrew {
    /** Does the work at once. */
    CopyCrew ALONE = new CopyCrew() {
        @Override
        public void submit(CopyBatch batch, CopyBatch.Bench bench) {
            batch.read(bench);
            batch.write(bench);
        }

        @Override
        public int unfinished() {
            return 0;
        }

        @Override
        public void finishOldest(CopyBatch.Bench bench) {}
    };

    /** At most this many batches are ever submitted and not finished. */
    int DEPTH = 4;

    /** The bench is for whatever work the calling thread does itself. */
    void submit(CopyBatch batch, CopyBatch.Bench bench);

    int unfinished();

    /** Returns when the oldest unfinished batch, if any, has been written. */
    void finishOldest(CopyBatch.Bench bench);
}
