// On-demand paging: a region follows whatever is mapped at the time of each request.
#include <sys/mman.h>

#include "cases.h"
#include "pair.h"

enum { HALF = PAIR_BYTES / 2 };

static void register_on_demand(struct buffer *buffer, void *start, size_t size) {
    deregister_memory(buffer->mr);
    buffer->mr = register_memory(device.pd, start, size, ALL_RIGHTS | IBV_ACCESS_ON_DEMAND);
}

static void map_upper_half(const struct buffer *buffer) {
    void *upper = buffer->bytes + HALF;
    require(mmap(upper, HALF, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == upper,
            "cannot map the pages again");
}

// The request spans the whole buffer, whose upper half turns read-only and then vanishes.
static void expect_bad_pages_refused(struct pair *pair, enum ibv_wr_opcode opcode, const struct buffer *target,
                                     enum ibv_wc_status status) {
    begin_step("%s into read-only pages", opcode_name(opcode));
    struct request request = pair_prepare(pair, opcode, PAIR_BYTES);
    require_success("mprotect", mprotect(target->bytes + HALF, HALF, PROT_READ));
    pair_expect_failure(pair, request, status);
    expect_guard("the target", target->bytes, PAIR_BYTES);

    begin_step("%s into unmapped pages", opcode_name(opcode));
    unmap_memory(target->bytes + HALF, HALF);
    pair_expect_failure(pair, request, status);
    expect_guard("the target", target->bytes, HALF);

    begin_step("%s into pages that were mapped after the registration", opcode_name(opcode));
    map_upper_half(target);
    pair_transfer(pair, opcode, PAIR_BYTES);
}

void check_paging(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    unmap_memory(pair.far.bytes + HALF, HALF);
    register_on_demand(&pair.far, pair.far.bytes, PAIR_BYTES);
    map_upper_half(&pair.far);
    // An implicit region: the whole address space.
    register_on_demand(&pair.near, NULL, SIZE_MAX);
    pair_exercise(&pair);
    expect_bad_pages_refused(&pair, IBV_WR_RDMA_WRITE, &pair.far, IBV_WC_REM_ACCESS_ERR);
    expect_bad_pages_refused(&pair, IBV_WR_RDMA_READ, &pair.near, IBV_WC_LOC_PROT_ERR);

    begin_step("a read of unmapped pages");
    struct request request = pair_prepare(&pair, IBV_WR_RDMA_READ, PAIR_BYTES);
    unmap_memory(pair.far.bytes + HALF, HALF);
    pair_expect_failure(&pair, request, IBV_WC_REM_ACCESS_ERR);
    expect_guard("the target", pair.near.bytes, PAIR_BYTES);
    pair_destroy(&pair);
}
