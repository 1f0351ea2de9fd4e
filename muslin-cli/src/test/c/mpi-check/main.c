/* Collective and one-sided operations whose every element is checked. Each rank prints its host's name. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank, ranks;

static void expect(long actual, long expected, const char *what) {
    if (actual != expected) {
        fprintf(stderr, "rank %d, %s: %ld instead of %ld\n", rank, what, actual, expected);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static long element(int from, int to, int index) {
    return ((long)from << 40) + ((long)to << 28) + index;
}

static void check_allreduce(int count) {
    long *own = calloc(count, sizeof *own), *sum = calloc(count, sizeof *sum);
    for (int i = 0; i < count; i++) {
        own[i] = (long)(rank + 1) * (i + 1);
    }
    MPI_Allreduce(own, sum, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++) {
        expect(sum[i], (long)ranks * (ranks + 1) / 2 * (i + 1), "allreduce");
    }
    free(own);
    free(sum);
}

static void check_alltoall(int count) {
    long *out = calloc((size_t)count * ranks, sizeof *out), *in = calloc((size_t)count * ranks, sizeof *in);
    for (int i = 0; i < count * ranks; i++) {
        out[i] = element(rank, i / count, i % count);
    }
    MPI_Alltoall(out, count, MPI_LONG, in, count, MPI_LONG, MPI_COMM_WORLD);
    for (int i = 0; i < count * ranks; i++) {
        expect(in[i], element(i / count, rank, i % count), "alltoall");
    }
    free(out);
    free(in);
}

/* The window's last element is a counter that every rank adds to. */
static void check_one_sided(int count) {
    int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    long *exposed = calloc(count + 1, sizeof *exposed), *buffer = calloc(count, sizeof *buffer);
    MPI_Win window;
    MPI_Win_create(exposed, (count + 1) * sizeof(long), sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int i = 0; i < count; i++) {
        buffer[i] = element(rank, next, i);
    }
    MPI_Win_fence(0, window);
    MPI_Put(buffer, count, MPI_LONG, next, 0, count, MPI_LONG, window);
    MPI_Win_fence(0, window);
    MPI_Get(buffer, count, MPI_LONG, previous, 0, count, MPI_LONG, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    for (int i = 0; i < count; i++) {
        expect(exposed[i], element(previous, rank, i), "put");
        expect(buffer[i], element((previous + ranks - 1) % ranks, previous, i), "get");
    }

    long one = 1, ticket, tickets;
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Fetch_and_op(&one, &ticket, MPI_LONG, 0, count, MPI_SUM, window);
    MPI_Win_unlock(0, window);
    MPI_Allreduce(&ticket, &tickets, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    expect(tickets, (long)ranks * (ranks - 1) / 2, "fetch and add");
    MPI_Win_free(&window);
    free(exposed);
    free(buffer);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int counts[] = {1, 1000, 131072};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        check_allreduce(counts[i]);
        check_alltoall(counts[i]);
        check_one_sided(counts[i]);
    }
    char host[64];
    gethostname(host, sizeof host);
    printf("%s\n", host);
    return MPI_Finalize();
}
