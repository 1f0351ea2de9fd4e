// Memory windows onto the start of the responder's buffer, through a region that itself allows no remote access.
#include "cases.h"
#include "pair.h"

enum { WINDOW_BYTES = 3000, LOCAL_ID = 999 };

static struct ibv_mw_bind_info opening(const struct pair *pair, struct ibv_mr *region, unsigned rights) {
    return (struct ibv_mw_bind_info) {region, (uintptr_t) pair->far.bytes, WINDOW_BYTES, rights};
}

static struct request through(struct pair *pair, uint32_t key, enum ibv_wr_opcode opcode, size_t size) {
    struct request request = pair_prepare(pair, opcode, size);
    request.wr.wr.rdma.rkey = key;
    return request;
}

static void expect_open(struct pair *pair, uint32_t key, enum ibv_wr_opcode opcode) {
    post_one(pair->requester, through(pair, key, opcode, WINDOW_BYTES));
    pair_finish(pair, opcode, WINDOW_BYTES);
}

static void expect_write_refused(struct pair *pair, uint32_t key, size_t size) {
    pair_expect_failure(pair, through(pair, key, IBV_WR_RDMA_WRITE, size), IBV_WC_REM_ACCESS_ERR);
    expect_guard("the target", pair->far.bytes, PAIR_BYTES);
}

static uint32_t bind_type_1(struct pair *pair, struct ibv_mw *window, struct ibv_mw_bind_info wanted) {
    struct ibv_mw_bind request = {.wr_id = LOCAL_ID, .send_flags = IBV_SEND_SIGNALED, .bind_info = wanted};
    require_success("ibv_bind_mw", ibv_bind_mw(pair->responder->qp, window, &request));
    await_sent(pair->responder, IBV_WR_BIND_MW, LOCAL_ID);
    return window->rkey;
}

static void check_type_1(struct pair *pair, struct ibv_mr *region) {
    begin_step("a type 1 window");
    struct ibv_mw *window = require_created("ibv_alloc_mw", ibv_alloc_mw(device.pd, IBV_MW_TYPE_1));
    uint32_t first = bind_type_1(pair, window, opening(pair, region, IBV_ACCESS_REMOTE_WRITE));
    expect_open(pair, first, IBV_WR_RDMA_WRITE);
    expect_write_refused(pair, first, WINDOW_BYTES + 1);
    expect(ibv_dereg_mr(region) != 0, "a region was deregistered under its window");

    begin_step("binding a type 1 window again");
    uint32_t second = bind_type_1(pair, window, opening(pair, region, IBV_ACCESS_REMOTE_READ));
    expect_open(pair, second, IBV_WR_RDMA_READ);
    expect_write_refused(pair, first, 1);
    expect_write_refused(pair, second, 1);
    require_success("ibv_dealloc_mw", ibv_dealloc_mw(window));
}

static uint32_t bind_type_2(struct pair *pair, struct ibv_mw *window, struct ibv_mr *region, uint32_t old_key) {
    struct request request = make_request(IBV_WR_BIND_MW, LOCAL_ID, (struct ibv_sge) {0}, NO_REMOTE_MEMORY);
    // The rxe provider refuses a bind that has any.
    request.wr.imm_data = 0;
    request.wr.bind_mw.mw = window;
    request.wr.bind_mw.rkey = ibv_inc_rkey(old_key);
    request.wr.bind_mw.bind_info = opening(pair, region, IBV_ACCESS_REMOTE_WRITE);
    post_one(pair->responder, request);
    await_sent(pair->responder, IBV_WR_BIND_MW, LOCAL_ID);
    expect_open(pair, request.wr.bind_mw.rkey, IBV_WR_RDMA_WRITE);
    return request.wr.bind_mw.rkey;
}

static void check_type_2(struct pair *pair, struct ibv_mr *region) {
    begin_step("a type 2 window, invalidated locally");
    struct ibv_mw *window = require_created("ibv_alloc_mw", ibv_alloc_mw(device.pd, IBV_MW_TYPE_2));
    uint32_t key = bind_type_2(pair, window, region, window->rkey);
    struct request request = make_request(IBV_WR_LOCAL_INV, LOCAL_ID, (struct ibv_sge) {0}, NO_REMOTE_MEMORY);
    request.wr.invalidate_rkey = key;
    post_one(pair->responder, request);
    await_sent(pair->responder, IBV_WR_LOCAL_INV, LOCAL_ID);
    expect_write_refused(pair, key, 1);

    begin_step("a type 2 window, invalidated by the peer");
    key = bind_type_2(pair, window, region, key);
    request = pair_prepare(pair, IBV_WR_SEND_WITH_INV, WINDOW_BYTES);
    request.wr.invalidate_rkey = key;
    pair_post_receive(pair);
    post_one(pair->requester, request);
    struct ibv_wc received = pair_finish(pair, IBV_WR_SEND_WITH_INV, WINDOW_BYTES);
    expect(received.wc_flags & IBV_WC_WITH_INV, "the receive lacks the WITH_INV flag");
    expect_equal("the invalidated key", received.invalidated_rkey, key);
    expect_write_refused(pair, key, 1);
    require_success("ibv_dealloc_mw", ibv_dealloc_mw(window));
}

void check_windows(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    struct ibv_mr *region =
        register_memory(device.pd, pair.far.bytes, PAIR_BYTES, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND);
    check_type_1(&pair, region);
    check_type_2(&pair, region);
    deregister_memory(region);
    pair_destroy(&pair);
}
