// Pipelined atomics from several QPs on one word are each applied exactly once, and one at a time.
#include <inttypes.h>

#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "work.h"

enum { QPS = 4, PER_QP = 200, TOTAL = QPS * PER_QP, WORD = sizeof(uint64_t) };

// The word only ever holds FIRST_VALUE + n * STRIDE. Adding carries between its halves and wraps past 2^64.
static const uint64_t FIRST_VALUE = 0xff00000000fffff0;
static const uint64_t STRIDE = 0x00010203c4050607;

struct run {
    struct endpoint *endpoints[QPS];
    // The server's word, or the client's results, between two guards.
    struct buffer buffer;
    struct remote_memory word;
};

struct scenario {
    const char *name;
    enum ibv_wr_opcode opcode;
    void (*set_operands)(struct ibv_send_wr *wr, size_t index);
    // `seen` holds, for each request, the n of the value that it returned.
    void (*check_results)(size_t seen[QPS][PER_QP]);
    size_t final_strides;
};

static uint64_t value_after(size_t strides) {
    return FIRST_VALUE + strides * STRIDE;
}

static size_t strides_to(uint64_t value) {
    size_t strides = 0;
    while (value_after(strides) != value) {
        require(++strides <= TOTAL, "an atomic returned %#" PRIx64 ", which the word never held", value);
    }
    return strides;
}

static void add_stride(struct ibv_send_wr *wr, size_t index) {
    (void) index;
    wr->wr.atomic.compare_add = STRIDE;
}

static void expect_each_value_once(size_t seen[QPS][PER_QP]) {
    int times_seen[TOTAL + 1] = {0};
    for (size_t qp = 0; qp < QPS; qp++) {
        for (size_t i = 0; i < PER_QP; i++) {
            times_seen[seen[qp][i]]++;
            expect(i == 0 || seen[qp][i] > seen[qp][i - 1], "request %zu of QP %zu overtook the one before", i, qp);
        }
    }
    for (size_t n = 0; n < TOTAL; n++) {
        expect(times_seen[n] == 1, "the value after %zu additions was returned %d times", n, times_seen[n]);
    }
}

static void swap_for_next_value(struct ibv_send_wr *wr, size_t index) {
    wr->wr.atomic.compare_add = value_after(index);
    wr->wr.atomic.swap = value_after(index + 1);
}

// Every QP tries every swap in the same order, so none can come too early and just one can win.
static void expect_one_winner_each(size_t seen[QPS][PER_QP]) {
    for (size_t i = 0; i < PER_QP; i++) {
        int winners = 0;
        for (size_t qp = 0; qp < QPS; qp++) {
            winners += seen[qp][i] == i;
            expect(seen[qp][i] >= i, "swap %zu of QP %zu found the value from before swap %zu", i, qp, seen[qp][i]);
        }
        expect(winners == 1, "swap %zu succeeded on %d QPs", i, winners);
    }
}

static void miss_by_one_bit(struct ibv_send_wr *wr, size_t index) {
    wr->wr.atomic.compare_add = FIRST_VALUE ^ (uint64_t) 1 << index % 64;
    wr->wr.atomic.swap = value_after(1);
}

static void expect_no_winner(size_t seen[QPS][PER_QP]) {
    for (size_t qp = 0; qp < QPS; qp++) {
        for (size_t i = 0; i < PER_QP; i++) {
            expect(seen[qp][i] == 0, "swap %zu of QP %zu found a changed word", i, qp);
        }
    }
}

static const struct scenario SCENARIOS[] = {
    {"fetch-add", IBV_WR_ATOMIC_FETCH_AND_ADD, add_stride, expect_each_value_once, TOTAL},
    {"contended compare-swap", IBV_WR_ATOMIC_CMP_AND_SWP, swap_for_next_value, expect_one_winner_each, PER_QP},
    {"compare-swap that misses", IBV_WR_ATOMIC_CMP_AND_SWP, miss_by_one_bit, expect_no_winner, 0},
};

static uint64_t *words_of(const struct run *run) {
    return (uint64_t *) (run->buffer.bytes + GUARD_MARGIN);
}

static void request_atomics(struct run *run, const struct scenario *scenario) {
    for (size_t i = 0; i < PER_QP; i++) {
        for (size_t qp = 0; qp < QPS; qp++) {
            struct ibv_sge result = buffer_part(&run->buffer, GUARD_MARGIN + (qp * PER_QP + i) * WORD, WORD);
            struct request request = make_request(scenario->opcode, i, result, run->word);
            scenario->set_operands(&request.wr, i);
            post_one(run->endpoints[qp], request);
        }
    }
    size_t seen[QPS][PER_QP];
    for (size_t qp = 0; qp < QPS; qp++) {
        for (size_t i = 0; i < PER_QP; i++) {
            expect_equal("the atomic's byte_len", await_sent(run->endpoints[qp], scenario->opcode, i).byte_len, WORD);
            seen[qp][i] = strides_to(words_of(run)[qp * PER_QP + i]);
        }
    }
    scenario->check_results(seen);
}

static void check_scenario(struct run *run, const struct scenario *scenario) {
    begin_step("%s", scenario->name);
    fill_guard(run->buffer.bytes, run->buffer.size);
    if (!is_client()) {
        *words_of(run) = FIRST_VALUE;
    }
    peer_barrier();
    if (is_client()) {
        request_atomics(run, scenario);
    }
    peer_barrier();
    if (!is_client()) {
        expect_equal("the final value", *words_of(run), value_after(scenario->final_strides));
    }
    expect_guard("the guard before", run->buffer.bytes, GUARD_MARGIN);
    expect_guard("the guard after", (uint8_t *) (words_of(run) + (is_client() ? TOTAL : 1)), GUARD_MARGIN);
}

void check_atomics(void) {
    struct run run = {.buffer = buffer_create(TOTAL * WORD + 2 * GUARD_MARGIN)};
    run.word = remote_at(buffer_exchange(&run.buffer), GUARD_MARGIN);
    for (size_t qp = 0; qp < QPS; qp++) {
        run.endpoints[qp] = endpoint_to_peer(&DEFAULT_OPTIONS);
    }
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++) {
        check_scenario(&run, &SCENARIOS[i]);
    }
    for (size_t qp = 0; qp < QPS; qp++) {
        endpoint_destroy(run.endpoints[qp]);
    }
    buffer_destroy(&run.buffer);
}
