#include "pair.h"

#include "channel.h"

enum { EXERCISE_BYTES = 5000 };

static void connect_both(struct pair *pair) {
    endpoint_connect(pair->requester, endpoint_address(pair->responder));
    endpoint_connect(pair->responder, endpoint_address(pair->requester));
}

struct pair pair_create(const struct endpoint_options *options) {
    struct ibv_device_attr adapter;
    require_success("ibv_query_device", ibv_query_device(device.context, &adapter));
    struct endpoint_options near = *options, far = *options;
    near.srq = NULL;
    far.port = adapter.phys_port_cnt;
    return pair_join(endpoint_create(&near), endpoint_create(&far));
}

struct pair pair_join(struct endpoint *requester, struct endpoint *responder) {
    struct pair pair = {requester, responder, buffer_create(PAIR_BYTES), buffer_create(PAIR_BYTES), 0};
    connect_both(&pair);
    return pair;
}

void pair_destroy(struct pair *pair) {
    endpoint_destroy(pair->requester);
    endpoint_destroy(pair->responder);
    buffer_destroy(&pair->near);
    buffer_destroy(&pair->far);
}

static uint8_t *target_of(const struct pair *pair, enum ibv_wr_opcode opcode) {
    return opcode == IBV_WR_RDMA_READ ? pair->near.bytes : pair->far.bytes;
}

struct request pair_prepare(struct pair *pair, enum ibv_wr_opcode opcode, size_t size) {
    fill_pattern(opcode == IBV_WR_RDMA_READ ? pair->far.bytes : pair->near.bytes, size, ++pair->message, 0);
    fill_guard(target_of(pair, opcode), PAIR_BYTES);
    return make_request(opcode, pair->message, buffer_part(&pair->near, 0, size), buffer_as_remote(&pair->far));
}

void pair_post_receive(struct pair *pair) {
    post_receive(pair->responder, pair->message, buffer_part(&pair->far, 0, PAIR_BYTES));
}

struct ibv_wc pair_finish(struct pair *pair, enum ibv_wr_opcode opcode, size_t size) {
    struct ibv_wc received = {0};
    await_sent(pair->requester, opcode, pair->message);
    if (consumes_receive(opcode)) {
        received = await_received(pair->responder, opcode, pair->message, size);
    }
    expect_pattern(opcode_name(opcode), target_of(pair, opcode), size, pair->message, 0);
    expect_guard("the rest of the target", target_of(pair, opcode) + size, PAIR_BYTES - size);
    return received;
}

struct ibv_wc pair_transfer(struct pair *pair, enum ibv_wr_opcode opcode, size_t size) {
    struct request request = pair_prepare(pair, opcode, size);
    if (consumes_receive(opcode)) {
        pair_post_receive(pair);
    }
    post_one(pair->requester, request);
    return pair_finish(pair, opcode, size);
}

void pair_exercise(struct pair *pair) {
    pair_transfer(pair, IBV_WR_SEND, EXERCISE_BYTES);
    pair_transfer(pair, IBV_WR_RDMA_WRITE, EXERCISE_BYTES);
    pair_transfer(pair, IBV_WR_RDMA_READ, EXERCISE_BYTES);
}

void pair_expect_failure(struct pair *pair, struct request request, enum ibv_wc_status status) {
    post_one(pair->requester, request);
    await_status(pair->requester, pair->requester->send_cq, request.wr.wr_id, status);
    if (status == IBV_WC_REM_ACCESS_ERR) {
        await_async_event(IBV_EVENT_QP_ACCESS_ERR, pair->responder->qp);
    }
    endpoint_move_to(pair->requester, IBV_QPS_RESET);
    endpoint_move_to(pair->responder, IBV_QPS_RESET);
    connect_both(pair);
}
