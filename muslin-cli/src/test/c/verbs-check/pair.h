// Two connected queue pairs in one process. On an adapter with two ports, their packets cross a switch.
#pragma once

#include "pattern.h"
#include "work.h"

enum { PAIR_BYTES = 64 * 1024 };

struct pair {
    struct endpoint *requester;
    struct endpoint *responder;
    struct buffer near;
    struct buffer far;
    // The number of the latest message, which is also its pattern and the id of its requests.
    uint64_t message;
};

// The requester is on the first port and the responder on the last. Only the responder uses the options' SRQ.
struct pair pair_create(const struct endpoint_options *options);
// Connects two endpoints that are in Reset, and gives them buffers.
struct pair pair_join(struct endpoint *requester, struct endpoint *responder);
void pair_destroy(struct pair *pair);

// Fills the source with the next message and the target with guard bytes, and returns a request that moves it.
struct request pair_prepare(struct pair *pair, enum ibv_wr_opcode opcode, size_t size);
void pair_post_receive(struct pair *pair);
// Awaits the completions of the prepared message and checks the target. Returns the receive's completion, if any.
struct ibv_wc pair_finish(struct pair *pair, enum ibv_wr_opcode opcode, size_t size);
// All three steps.
struct ibv_wc pair_transfer(struct pair *pair, enum ibv_wr_opcode opcode, size_t size);
// A send, a write and a read of several packets each.
void pair_exercise(struct pair *pair);
// The request must fail with the status. Afterwards the pair is connected afresh.
void pair_expect_failure(struct pair *pair, struct request request, enum ibv_wc_status status);
