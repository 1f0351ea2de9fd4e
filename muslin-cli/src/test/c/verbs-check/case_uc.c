// Unreliable connections: what they carry, and that what they drop is dropped in silence.
#include "cases.h"
#include "channel.h"
#include "pair.h"

enum { LONG_MESSAGE = 5000 };

static void expect_dropped(struct pair *pair, struct request request) {
    post_one(pair->requester, request);
    await_sent(pair->requester, request.wr.opcode, pair->message);
    expect_no_async_event();
    expect_no_completion(pair->responder->receive_cq);
    expect_guard("the target", pair->far.bytes, PAIR_BYTES);
    pair_transfer(pair, IBV_WR_SEND, LONG_MESSAGE);
}

void check_uc(void) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.type = IBV_QPT_UC;
    struct pair pair = pair_create(&options);
    const size_t sizes[] = {0, 1, 1023, 1024, 1025, PAIR_BYTES};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        begin_step("UC messages of %zu bytes", sizes[i]);
        pair_transfer(&pair, IBV_WR_SEND, sizes[i]);
        pair_transfer(&pair, IBV_WR_SEND_WITH_IMM, sizes[i]);
        pair_transfer(&pair, IBV_WR_RDMA_WRITE_WITH_IMM, sizes[i]);
    }

    begin_step("a UC send that finds no receive");
    expect_dropped(&pair, pair_prepare(&pair, IBV_WR_SEND, LONG_MESSAGE));

    begin_step("a UC write with a wrong key");
    struct request stray = pair_prepare(&pair, IBV_WR_RDMA_WRITE, LONG_MESSAGE);
    stray.wr.wr.rdma.rkey ^= 1;
    expect_dropped(&pair, stray);
    pair_destroy(&pair);
}
