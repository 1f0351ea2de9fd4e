// Completion queues that are resized or overrun, and a send queue that is drained.
#include <errno.h>

#include "cases.h"
#include "channel.h"
#include "pair.h"

enum { WAITING = 20, MESSAGE_BYTES = 3000 };

static void resize(struct ibv_cq *cq, int entries) {
    require_success("ibv_resize_cq", ibv_resize_cq(cq, entries));
    expect(cq->cqe >= entries, "the CQ holds %d entries, not %d", cq->cqe, entries);
}

// Leaves the receives' completions in their queue.
static void send_empty_messages(struct pair *pair, int count) {
    for (int i = 0; i < count; i++) {
        struct request request = pair_prepare(pair, IBV_WR_SEND, 0);
        pair_post_receive(pair);
        post_one(pair->requester, request);
        await_sent(pair->requester, IBV_WR_SEND, pair->message);
    }
}

void check_cq_resize(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    struct ibv_cq *cq = pair.responder->receive_cq;
    // The waiting entries then wrap around the end of the ring.
    resize(cq, WAITING);
    for (int i = 0; i < WAITING; i++) {
        pair_transfer(&pair, IBV_WR_SEND, MESSAGE_BYTES);
    }
    send_empty_messages(&pair, WAITING);
    expect_error("shrinking a CQ below its entries", ibv_resize_cq(cq, WAITING / 4), EINVAL);
    resize(cq, 5000);
    send_empty_messages(&pair, WAITING);
    resize(cq, 2 * WAITING);
    for (int id = WAITING + 1; id <= 3 * WAITING; id++) {
        await_received(pair.responder, IBV_WR_SEND, id, 0);
    }
    pair_exercise(&pair);
    expect_no_async_event();
    pair_destroy(&pair);
}

void check_cq_overrun(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    struct ibv_cq *cq = pair.responder->receive_cq;
    pair_exercise(&pair);
    uint64_t first = pair.message + 1;
    resize(cq, WAITING);
    send_empty_messages(&pair, cq->cqe);
    expect_no_async_event();

    begin_step("one completion too many");
    send_empty_messages(&pair, 1);
    await_async_event(IBV_EVENT_CQ_ERR, cq);
    await_async_event(IBV_EVENT_QP_FATAL, pair.responder->qp);
    expect_state(pair.responder, IBV_QPS_ERR);
    for (int i = 0; i < cq->cqe; i++) {
        await_received(pair.responder, IBV_WR_SEND, first + i, 0);
    }
    expect_no_completion(cq);
    pair_destroy(&pair);
}

void check_drain(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    begin_step("draining behind a send that waits for its receive");
    post_one(pair.requester, pair_prepare(&pair, IBV_WR_SEND, MESSAGE_BYTES));
    sleep_ms(5 * QUIET_MS);
    endpoint_modify(pair.requester, (struct ibv_qp_attr) {.qp_state = IBV_QPS_SQD, .en_sqd_async_notify = 1},
                    IBV_QP_STATE | IBV_QP_EN_SQD_ASYNC_NOTIFY);
    expect_no_async_event();
    expect(endpoint_query(pair.requester, IBV_QP_STATE).sq_draining, "the QP is not draining");
    pair_post_receive(&pair);
    await_async_event(IBV_EVENT_SQ_DRAINED, pair.requester->qp);
    pair_finish(&pair, IBV_WR_SEND, MESSAGE_BYTES);

    begin_step("a drained QP holds new requests until it is in RTS again");
    post_one(pair.requester, pair_prepare(&pair, IBV_WR_RDMA_WRITE, MESSAGE_BYTES));
    sleep_ms(QUIET_MS);
    expect_state(pair.requester, IBV_QPS_SQD);
    expect_guard("the target", pair.far.bytes, PAIR_BYTES);
    endpoint_modify(pair.requester, (struct ibv_qp_attr) {.qp_state = IBV_QPS_RTS}, IBV_QP_STATE);
    pair_finish(&pair, IBV_WR_RDMA_WRITE, MESSAGE_BYTES);
    pair_destroy(&pair);
}
