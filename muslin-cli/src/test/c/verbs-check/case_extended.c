// The ibv_wr_* way to post, and the ibv_start_poll way to poll.
#include <errno.h>
#include <sched.h>

#include "cases.h"
#include "pair.h"

enum { MESSAGE_BYTES = 3000, FIRST_PIECE = 7, INLINE_BYTES = 100 };

static struct ibv_qp_ex *begin_request(struct pair *pair, enum ibv_wr_opcode opcode, size_t size) {
    struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(pair->requester->qp);
    qp->wr_id = pair_prepare(pair, opcode, size).wr.wr_id;
    qp->wr_flags = IBV_SEND_SIGNALED;
    ibv_wr_start(qp);
    return qp;
}

static void finish_request(struct pair *pair, enum ibv_wr_opcode opcode, size_t size) {
    require_success("ibv_wr_complete", ibv_wr_complete(ibv_qp_to_qp_ex(pair->requester->qp)));
    pair_finish(pair, opcode, size);
}

static void check_posting(struct pair *pair) {
    struct remote_memory remote = buffer_as_remote(&pair->far);

    begin_step("an extended write from pieces of unequal length");
    struct ibv_qp_ex *qp = begin_request(pair, IBV_WR_RDMA_WRITE, MESSAGE_BYTES);
    struct ibv_sge pieces[] = {buffer_part(&pair->near, 0, FIRST_PIECE),
                               buffer_part(&pair->near, FIRST_PIECE, MESSAGE_BYTES - FIRST_PIECE)};
    ibv_wr_rdma_write(qp, remote.rkey, remote.address);
    ibv_wr_set_sge_list(qp, COUNT_OF(pieces), pieces);
    finish_request(pair, IBV_WR_RDMA_WRITE, MESSAGE_BYTES);

    begin_step("an aborted request, then an extended read");
    ibv_wr_send(begin_request(pair, IBV_WR_SEND, 0));
    ibv_wr_abort(qp);
    ibv_wr_rdma_read(begin_request(pair, IBV_WR_RDMA_READ, MESSAGE_BYTES), remote.rkey, remote.address);
    ibv_wr_set_sge(qp, pair->near.mr->lkey, (uintptr_t) pair->near.bytes, MESSAGE_BYTES);
    finish_request(pair, IBV_WR_RDMA_READ, MESSAGE_BYTES);

    begin_step("an extended send of inline data");
    ibv_wr_send(begin_request(pair, IBV_WR_SEND, INLINE_BYTES));
    ibv_wr_set_inline_data(qp, pair->near.bytes, INLINE_BYTES);
    fill_guard(pair->near.bytes, INLINE_BYTES);
    pair_post_receive(pair);
    finish_request(pair, IBV_WR_SEND, INLINE_BYTES);
}

static void check_polling(struct pair *pair) {
    begin_step("polling an extended CQ");
    struct ibv_cq_ex *cq = (struct ibv_cq_ex *) pair->responder->receive_cq;
    struct ibv_poll_cq_attr plain = {0};
    expect_error("ibv_start_poll on an empty CQ", ibv_start_poll(cq, &plain), ENOENT);
    struct request request = pair_prepare(pair, IBV_WR_SEND, MESSAGE_BYTES);
    pair_post_receive(pair);
    post_one(pair->requester, request);
    while (ibv_start_poll(cq, &plain) == ENOENT) {
        sched_yield();
    }
    expect_equal("the status", cq->status, IBV_WC_SUCCESS);
    expect_equal("the wr_id", cq->wr_id, pair->message);
    expect_equal("the opcode", ibv_wc_read_opcode(cq), IBV_WC_RECV);
    expect_equal("the byte_len", ibv_wc_read_byte_len(cq), MESSAGE_BYTES);
    expect_equal("the qp_num", ibv_wc_read_qp_num(cq), pair->responder->qp->qp_num);
    expect_equal("the slid", ibv_wc_read_slid(cq), pair->requester->own.lid);
    ibv_end_poll(cq);
    expect_pattern("the message", pair->far.bytes, MESSAGE_BYTES, pair->message, 0);
}

void check_extended(void) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.send_operations = IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_RDMA_WRITE | IBV_QP_EX_WITH_RDMA_READ;
    struct pair pair = pair_create(&options);
    check_posting(&pair);
    check_polling(&pair);
    pair_destroy(&pair);
}
