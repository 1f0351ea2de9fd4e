// Traffic that goes on until the process is killed: round after round, over a new connection whenever one breaks.
#pragma once

#include "work.h"

// What one side has checked in a round.
struct tally {
    uint64_t messages;
    uint64_t bytes;
};

struct rounds {
    struct endpoint *endpoint;
    // Equal on both sides. It starts as VERBS_CHECK_SEED.
    uint64_t seed;
    struct tally checked;
    // Of the first request on this connection that failed.
    enum ibv_wc_status failure;
};

// Prints "checked MESSAGES BYTES" now and then, and "broke STATUS". `play` returns whether the connection still holds.
_Noreturn void play_rounds(enum ibv_qp_type type, bool (*play)(struct rounds *));

// Each request completes once and in order: successes, then one failure, then flushes. Returns how many succeeded.
uint32_t await_requests(struct rounds *rounds, const struct request *requests, uint32_t count);
