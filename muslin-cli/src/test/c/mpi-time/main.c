/* Times a collective operation for about a second: mpi-time allreduce|alltoall BYTES
 * BYTES is what a rank gives each other rank. Prints the number of calls, and the microseconds of one. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double WARM_UP_S = 0.2, MEASURED_S = 1, LONGEST_BATCH_S = 0.05;

static int rank, ranks, count;
static long *out, *in, calls;

static long element(int from, int index) {
    return ((long)from << 40) + index;
}

/* Each block's first element carries the call's number, so that no call passes on an earlier one's result. */
static void stamp(int blocks) {
    calls++;
    for (int block = 0; block < blocks; block++) {
        out[block * count] = element(rank, block * count) + calls;
    }
}

static void expect(int index, long expected) {
    if (in[index] != expected) {
        fprintf(stderr, "rank %d, element %d: %ld instead of %ld\n", rank, index, in[index], expected);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void allreduce(int checked) {
    stamp(1);
    MPI_Allreduce(out, in, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < checked; i++) {
        expect(i, element(ranks * (ranks - 1) / 2, 0) + ranks * (i == 0 ? calls : i));
    }
}

static void alltoall(int checked) {
    stamp(ranks);
    MPI_Alltoall(out, count, MPI_LONG, in, count, MPI_LONG, MPI_COMM_WORLD);
    for (int from = 0; from < ranks; from++) {
        for (int i = 0; i < checked; i++) {
            expect(from * count + i, element(from, rank * count + i) + (i == 0 ? calls : 0));
        }
    }
}

/* Returns the seconds taken. The ranks agree on the time only between batches, to keep that out of the figure. */
static double repeat(void (*operation)(int), double seconds) {
    double start = MPI_Wtime(), elapsed = 0;
    for (long batch = 1; elapsed < seconds;) {
        double before = elapsed;
        for (long i = 0; i < batch; i++) {
            operation(1);
        }
        elapsed = MPI_Wtime() - start;
        MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        batch *= elapsed - before < LONGEST_BATCH_S ? 2 : 1;
    }
    return elapsed;
}

static void measure(void (*operation)(int)) {
    repeat(operation, WARM_UP_S);
    calls = 0;
    double seconds = repeat(operation, MEASURED_S);
    if (rank == 0) {
        printf("%ld %f\n", calls, seconds / calls * 1e6);
    }
    /* Checking every element would take as long as moving it, so only this call does. */
    for (int i = 0; i < count * ranks; i++) {
        in[i] = -1;
    }
    operation(count);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    count = atoi(argv[2]) / sizeof *out;
    out = calloc((size_t)count * ranks, sizeof *out);
    in = calloc((size_t)count * ranks, sizeof *in);
    for (int i = 0; i < count * ranks; i++) {
        out[i] = element(rank, i);
    }
    measure(strcmp(argv[1], "allreduce") == 0 ? allreduce : alltoall);
    return MPI_Finalize();
}
