// RC's ordering rules, on long chains of mostly unsignalled requests that are posted without waiting.
#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "work.h"

enum {
    MAX_LANES = 8,
    ROUNDS = 3,
    SLOTS = 64,
    SLOT_BYTES = 6000,
    AREA_BYTES = SLOTS * SLOT_BYTES,
    MAX_CHAIN = 2 * SLOTS,
    // Odd, so that both requests of a pair get their turn.
    SIGNAL_EVERY = 13,
};

// One QP and its memory. The peer reaches only `target`.
struct lane {
    struct endpoint *endpoint;
    struct buffer source;
    struct buffer sink;
    struct buffer target;
    struct remote_memory remote;
    struct request chain[MAX_CHAIN];
    size_t chain_length;
    // Name the patterns and sizes of this side's requests and of the peer's.
    uint64_t my_message;
    uint64_t peer_message;
};

// Any step but `add_requests` may be absent.
struct scenario {
    const char *name;
    void (*prepare_responder)(struct lane *);
    void (*add_requests)(struct lane *, size_t slot);
    void (*check_on_arrival)(struct lane *, size_t slot);
    void (*check_requester)(struct lane *);
    void (*check_responder)(struct lane *);
};

struct range {
    size_t offset;
    size_t length;
};

// Mixes single packets with longer messages, since an adapter may take a shorter path for them.
static struct range slot_range(uint64_t message, size_t slot) {
    uint64_t seed = message * SLOTS + slot;
    size_t longest = random_below(&seed, 2) ? 64 : SLOT_BYTES - 16;
    size_t offset = slot * SLOT_BYTES + random_below(&seed, 16);
    return (struct range) {offset, 1 + random_below(&seed, longest)};
}

static struct request *add_request(struct lane *lane, enum ibv_wr_opcode opcode, const struct buffer *local,
                                   struct range range, size_t remote_offset) {
    struct request *request = &lane->chain[lane->chain_length];
    *request = make_request(opcode, lane->chain_length, buffer_part(local, range.offset, range.length),
                            remote_at(lane->remote, remote_offset));
    request->wr.send_flags = ++lane->chain_length % SIGNAL_EVERY == 0 ? IBV_SEND_SIGNALED : 0;
    return request;
}

static void expect_slot(const char *what, const uint8_t *area, uint64_t message, size_t slot) {
    struct range range = slot_range(message, slot);
    expect_pattern(what, area + range.offset, range.length, message, range.offset);
}

static void expect_all_slots(const char *what, const uint8_t *area, uint64_t message) {
    for (size_t slot = 0; slot < SLOTS; slot++) {
        expect_slot(what, area, message, slot);
    }
}

// Each pair has a slot of its own, because an unfenced write may overtake an earlier read.
static void add_write_and_read(struct lane *lane, size_t slot) {
    struct range range = slot_range(lane->my_message, slot);
    add_request(lane, IBV_WR_RDMA_WRITE, &lane->source, range, range.offset);
    add_request(lane, IBV_WR_RDMA_READ, &lane->sink, range, range.offset);
}

static void expect_read_data(struct lane *lane) {
    expect_all_slots("the data read", lane->sink.bytes, lane->my_message);
}

static void offer_data_to_read(struct lane *lane) {
    fill_pattern(lane->target.bytes, AREA_BYTES, lane->peer_message, 0);
}

static void add_read_and_fenced_write(struct lane *lane, size_t slot) {
    struct range range = slot_range(lane->my_message, slot);
    add_request(lane, IBV_WR_RDMA_READ, &lane->sink, range, range.offset);
    add_request(lane, IBV_WR_RDMA_WRITE, &lane->sink, range, AREA_BYTES + range.offset)->wr.send_flags
        |= IBV_SEND_FENCE;
}

static void expect_data_written_back(struct lane *lane) {
    expect_all_slots("the data written back", lane->target.bytes + AREA_BYTES, lane->peer_message);
}

// Close together, so that nearly every write covers part of an earlier one.
static size_t overlapping_offset(uint64_t message, size_t slot) {
    uint64_t seed = ~(message * SLOTS + slot);
    return slot * 50 + random_below(&seed, 200);
}

static void add_overlapping_write(struct lane *lane, size_t slot) {
    add_request(lane, IBV_WR_RDMA_WRITE, &lane->source, slot_range(lane->my_message, slot),
                overlapping_offset(lane->my_message, slot));
}

static void expect_last_write_won(struct lane *lane) {
    static uint8_t expected[AREA_BYTES];
    fill_guard(expected, sizeof expected);
    for (size_t slot = 0; slot < SLOTS; slot++) {
        struct range range = slot_range(lane->peer_message, slot);
        fill_pattern(expected + overlapping_offset(lane->peer_message, slot), range.length, lane->peer_message,
                     range.offset);
    }
    expect_bytes("the overlapping writes", lane->target.bytes, expected, sizeof expected);
}

static uint64_t send_id(size_t slot) {
    return 2 * slot + 1;
}

static void post_receives(struct lane *lane) {
    for (size_t slot = 0; slot < SLOTS; slot++) {
        struct range range = slot_range(lane->peer_message, slot);
        post_receive(lane->endpoint, send_id(slot), buffer_part(&lane->sink, range.offset, range.length));
    }
}

static size_t send_length(struct range written) {
    return written.length < 8 ? written.length : 8;
}

static void add_write_and_send(struct lane *lane, size_t slot) {
    struct range range = slot_range(lane->my_message, slot);
    add_request(lane, IBV_WR_RDMA_WRITE, &lane->source, range, range.offset);
    add_request(lane, IBV_WR_SEND, &lane->source, (struct range) {range.offset, send_length(range)}, 0);
}

static void expect_write_before_send(struct lane *lane, size_t slot) {
    struct range range = slot_range(lane->peer_message, slot);
    await_received(lane->endpoint, IBV_WR_SEND, send_id(slot), send_length(range));
    expect_slot("the write before the send", lane->target.bytes, lane->peer_message, slot);
    expect_pattern("the send", lane->sink.bytes + range.offset, send_length(range), lane->peer_message, range.offset);
}

static const struct scenario SCENARIOS[] = {
    {"write then read", .add_requests = add_write_and_read, .check_requester = expect_read_data},
    {"read then fenced write", .prepare_responder = offer_data_to_read, .add_requests = add_read_and_fenced_write,
     .check_requester = expect_read_data, .check_responder = expect_data_written_back},
    {"overlapping writes", .add_requests = add_overlapping_write, .check_responder = expect_last_write_won},
    {"write then send", .prepare_responder = post_receives, .add_requests = add_write_and_send,
     .check_on_arrival = expect_write_before_send},
};

static void reset_lane(struct lane *lane) {
    static uint64_t resets;
    resets++;
    lane->my_message = 2 * resets + is_client();
    lane->peer_message = 2 * resets + !is_client();
    lane->chain_length = 0;
    fill_pattern(lane->source.bytes, lane->source.size, lane->my_message, 0);
    fill_guard(lane->sink.bytes, lane->sink.size);
    fill_guard(lane->target.bytes, lane->target.size);
}

static void post_chain(struct lane *lane, const struct scenario *scenario) {
    for (size_t slot = 0; slot < SLOTS; slot++) {
        scenario->add_requests(lane, slot);
    }
    lane->chain[lane->chain_length - 1].wr.send_flags |= IBV_SEND_SIGNALED;
    post(lane->endpoint, lane->chain, lane->chain_length);
}

static void await_chain(struct lane *lane) {
    for (size_t i = 0; i < lane->chain_length; i++) {
        const struct ibv_send_wr *wr = &lane->chain[i].wr;
        if (wr->send_flags & IBV_SEND_SIGNALED) {
            await_sent(lane->endpoint, wr->opcode, wr->wr_id);
        }
    }
}

static void expect_idle(struct lane *lane) {
    expect_no_completion(lane->endpoint->send_cq);
    expect_no_completion(lane->endpoint->receive_cq);
}

static void on_each_lane(struct lane *lanes, size_t count, void (*action)(struct lane *)) {
    for (size_t i = 0; action && i < count; i++) {
        action(&lanes[i]);
    }
}

static void run_round(const struct scenario *scenario, struct lane *lanes, size_t count, bool both_ways) {
    begin_step("%s, %s on %zu QPs", scenario->name, both_ways ? "both ways" : "one way", count);
    size_t requesting = both_ways || is_client() ? count : 0;
    size_t responding = both_ways || !is_client() ? count : 0;
    on_each_lane(lanes, count, reset_lane);
    on_each_lane(lanes, responding, scenario->prepare_responder);
    peer_barrier();

    for (size_t i = 0; i < requesting; i++) {
        post_chain(&lanes[i], scenario);
    }
    for (size_t slot = 0; scenario->check_on_arrival && slot < SLOTS; slot++) {
        for (size_t i = 0; i < responding; i++) {
            scenario->check_on_arrival(&lanes[i], slot);
        }
    }
    on_each_lane(lanes, requesting, await_chain);
    on_each_lane(lanes, requesting, scenario->check_requester);
    peer_barrier();

    on_each_lane(lanes, responding, scenario->check_responder);
    on_each_lane(lanes, count, expect_idle);
}

static void open_lane(struct lane *lane) {
    lane->endpoint = endpoint_to_peer(&DEFAULT_OPTIONS);
    lane->source = buffer_create(AREA_BYTES);
    lane->sink = buffer_create(AREA_BYTES);
    lane->target = buffer_create(2 * AREA_BYTES);
    lane->remote = buffer_exchange(&lane->target);
}

static void close_lane(struct lane *lane) {
    endpoint_destroy(lane->endpoint);
    buffer_destroy(&lane->source);
    buffer_destroy(&lane->sink);
    buffer_destroy(&lane->target);
}

void check_order(void) {
    static struct lane lanes[MAX_LANES];
    on_each_lane(lanes, MAX_LANES, open_lane);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++) {
            run_round(&SCENARIOS[i], lanes, 1, false);
            run_round(&SCENARIOS[i], lanes, MAX_LANES, true);
        }
    }
    on_each_lane(lanes, MAX_LANES, close_lane);
}
