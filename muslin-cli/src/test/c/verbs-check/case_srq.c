// A shared receive queue under two connections: the order of its receives, its limit, its size and its events.
#include <errno.h>

#include "cases.h"
#include "channel.h"
#include "pair.h"

enum { DEPTH = 15, POSTED = 12, LIMIT = 4, MESSAGE_BYTES = 3000 };

static struct ibv_srq_attr query(struct ibv_srq *srq) {
    struct ibv_srq_attr attributes;
    require_success("ibv_query_srq", ibv_query_srq(srq, &attributes));
    return attributes;
}

// Receive number n lies in the buffer of the pair that will send message n.
static void post_receives(struct pair pairs[2]) {
    for (int n = 1; n <= POSTED; n++) {
        pairs[n % 2].message = n;
        pair_post_receive(&pairs[n % 2]);
    }
}

static void send_message(struct pair pairs[2], int n) {
    struct pair *pair = &pairs[n % 2];
    pair->message = n - 1;
    post_one(pair->requester, pair_prepare(pair, IBV_WR_SEND, MESSAGE_BYTES));
    pair_finish(pair, IBV_WR_SEND, MESSAGE_BYTES);
}

void check_srq(void) {
    struct ibv_srq_init_attr wanted = {.attr = {.max_wr = DEPTH, .max_sge = 1}};
    struct endpoint_options options = DEFAULT_OPTIONS;
    struct ibv_srq *srq = options.srq = require_created("ibv_create_srq", ibv_create_srq(device.pd, &wanted));
    struct pair pairs[] = {pair_create(&options), pair_create(&options)};
    post_receives(pairs);
    send_message(pairs, 1);

    begin_step("resizing an SRQ that holds receives");
    expect_error("shrinking", ibv_modify_srq(srq, &(struct ibv_srq_attr) {.max_wr = 2}, IBV_SRQ_MAX_WR), EINVAL);
    struct ibv_srq_attr larger = {.max_wr = 1000, .srq_limit = LIMIT};
    require_success("ibv_modify_srq", ibv_modify_srq(srq, &larger, IBV_SRQ_MAX_WR | IBV_SRQ_LIMIT));
    expect(query(srq).max_wr >= 1000, "the SRQ has not grown");

    begin_step("the limit event");
    int next = 2;
    while (next <= POSTED - LIMIT) {
        send_message(pairs, next++);
    }
    expect_no_async_event();
    expect_equal("the armed limit", query(srq).srq_limit, LIMIT);
    send_message(pairs, next++);
    await_async_event(IBV_EVENT_SRQ_LIMIT_REACHED, srq);
    expect_equal("the spent limit", query(srq).srq_limit, 0);

    begin_step("a QP in Error leaves the shared receives alone");
    struct endpoint *failed = pairs[(next + 1) % 2].responder;
    endpoint_move_to(failed, IBV_QPS_ERR);
    await_async_event(IBV_EVENT_QP_LAST_WQE_REACHED, failed->qp);
    expect_no_completion(failed->receive_cq);
    send_message(pairs, next);
    expect_no_async_event();

    expect_error("destroying an SRQ in use", ibv_destroy_srq(srq), EBUSY);
    pair_destroy(&pairs[0]);
    pair_destroy(&pairs[1]);
    require_success("ibv_destroy_srq", ibv_destroy_srq(srq));
}
