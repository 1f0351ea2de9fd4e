/* The milliseconds that registering 1 GiB of touched memory takes. */
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void) {
    size_t bytes = 1 << 30;
    void *memory = memset(malloc(bytes), 1, bytes);
    struct ibv_pd *pd = ibv_alloc_pd(ibv_open_device(ibv_get_device_list(NULL)[0]));
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    struct ibv_mr *region = ibv_reg_mr(pd, memory, bytes, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n", (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6);
    return region == NULL;
}
