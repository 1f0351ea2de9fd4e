// Random RC requests in both directions. Whatever a completion has confirmed must have happened exactly once.
#include <string.h>

#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "rounds.h"

enum { DEPTH = 16, GAP = 64, BUFFER_BYTES = 4 << 20, WORD = sizeof(uint64_t), ADDEND = 7, ONE_IN_SO_MANY_IS_LATE = 8 };

static const enum ibv_wr_opcode OPCODES[] = {
    IBV_WR_SEND,      IBV_WR_SEND_WITH_IMM, IBV_WR_RDMA_WRITE,           IBV_WR_RDMA_WRITE_WITH_IMM,
    IBV_WR_RDMA_READ, IBV_WR_RDMA_READ,     IBV_WR_ATOMIC_FETCH_AND_ADD, IBV_WR_ATOMIC_CMP_AND_SWP,
};

// It has the same place in the requester's buffer and in the responder's, and a gap after it.
struct message {
    enum ibv_wr_opcode opcode;
    // Also its pattern, and what an atomic finds.
    uint64_t id;
    size_t offset;
    size_t size;
};

struct plan {
    struct message messages[DEPTH];
};

static struct buffer requesting, responding;
static struct remote_memory remote;

// Each power of two up to 64 KiB is equally likely, and one message in 64 is up to 1 MiB.
static size_t draw_size(uint64_t *seed) {
    return random_below(seed, 1 + (random_below(seed, 64) == 0 ? MIB : (size_t) 1 << random_below(seed, 17)));
}

static struct plan draw_plan(uint64_t *seed) {
    struct plan plan;
    size_t end = 0;
    for (int i = 0; i < DEPTH; i++) {
        struct message *message = &plan.messages[i];
        message->opcode = OPCODES[random_below(seed, COUNT_OF(OPCODES))];
        message->id = random_below(seed, UINT64_MAX);
        bool is_word = is_atomic(message->opcode);
        message->offset = is_word ? (end + WORD) / WORD * WORD : end + random_below(seed, GAP);
        message->size = is_word ? WORD : draw_size(seed) >> (end > BUFFER_BYTES / 2 ? 4 : 0);
        end = message->offset + message->size + GAP;
    }
    return plan;
}

static bool lands_at_requester(const struct message *message) {
    return message->opcode == IBV_WR_RDMA_READ || is_atomic(message->opcode);
}

static void prepare(const struct message *message, const struct buffer *buffer) {
    uint8_t *bytes = buffer->bytes + message->offset;
    fill_guard(bytes, message->size + GAP);
    if (lands_at_requester(message) == (buffer == &responding)) {
        if (is_atomic(message->opcode)) {
            memcpy(bytes, &message->id, WORD);
        } else {
            fill_pattern(bytes, message->size, message->id, 0);
        }
    }
}

static struct request request_for(const struct message *message) {
    struct ibv_sge local = buffer_part(&requesting, message->offset, message->size);
    struct request request = make_request(message->opcode, message->id, local, remote_at(remote, message->offset));
    if (is_atomic(message->opcode)) {
        request.wr.wr.atomic.compare_add = message->opcode == IBV_WR_ATOMIC_CMP_AND_SWP ? message->id : ADDEND;
        request.wr.wr.atomic.swap = message->id + ADDEND;
    }
    return request;
}

static void post_receives(struct endpoint *endpoint, const struct plan *plan) {
    for (const struct message *message = plan->messages; message < plan->messages + DEPTH; message++) {
        if (consumes_receive(message->opcode)) {
            post_receive(endpoint, message->id, buffer_part(&responding, message->offset, message->size + GAP));
        }
    }
}

// A request that failed may have moved any part of its message, but nothing else.
static void expect_part_of(const struct message *message, const uint8_t *bytes) {
    for (size_t i = 0; i < message->size; i++) {
        if (bytes[i] != GUARD && !expect_pattern("an unfinished message", bytes + i, 1, message->id, i)) {
            return;
        }
    }
}

static void check_memory(const struct message *message, const struct buffer *buffer, bool is_confirmed) {
    const uint8_t *bytes = buffer->bytes + message->offset;
    expect_guard("the gap after a message", bytes + message->size, GAP);
    if (is_atomic(message->opcode)) {
        uint64_t word;
        memcpy(&word, bytes, WORD);
        if (buffer == &requesting && is_confirmed) {
            expect_equal("an atomic's result", word, message->id);
        } else if (buffer == &responding && (is_confirmed || word != message->id)) {
            expect_equal("an atomic's target", word, message->id + ADDEND);
        }
    } else if (is_confirmed || lands_at_requester(message) == (buffer == &responding)) {
        expect_pattern(opcode_name(message->opcode), bytes, message->size, message->id, 0);
    } else {
        expect_part_of(message, bytes);
    }
}

// A message may have arrived although its acknowledgement has not.
static void check_arrivals(const struct endpoint *endpoint, const struct plan *plan, uint32_t confirmed) {
    bool is_flushing = false;
    for (uint32_t i = 0; i < DEPTH; i++) {
        const struct message *message = &plan->messages[i];
        bool has_arrived = i < confirmed;
        if (consumes_receive(message->opcode) && has_arrived) {
            await_received(endpoint, message->opcode, message->id, message->size);
        } else if (consumes_receive(message->opcode)) {
            struct ibv_wc completion = await_completion(endpoint->receive_cq);
            is_flushing |= completion.status != IBV_WC_SUCCESS;
            expect_completion(endpoint, &completion, message->id, is_flushing ? IBV_WC_WR_FLUSH_ERR : IBV_WC_SUCCESS);
            has_arrived = !is_flushing;
        }
        check_memory(message, &responding, has_arrived);
    }
    expect_no_completion(endpoint->receive_cq);
}

static bool play(struct rounds *rounds) {
    struct plan clients = draw_plan(&rounds->seed), servers = draw_plan(&rounds->seed);
    const struct plan *mine = is_client() ? &clients : &servers, *theirs = is_client() ? &servers : &clients;
    bool receives_are_late = random_below(&rounds->seed, ONE_IN_SO_MANY_IS_LATE) == 0;
    struct request requests[DEPTH];
    for (int i = 0; i < DEPTH; i++) {
        prepare(&mine->messages[i], &requesting);
        prepare(&theirs->messages[i], &responding);
        requests[i] = request_for(&mine->messages[i]);
    }
    if (!receives_are_late) {
        post_receives(rounds->endpoint, theirs);
    }
    peer_barrier();
    post(rounds->endpoint, requests, DEPTH);
    if (receives_are_late) {
        post_receives(rounds->endpoint, theirs);
    }

    uint32_t sent = await_requests(rounds, requests, DEPTH), arrived;
    for (uint32_t i = 0; i < DEPTH; i++) {
        check_memory(&mine->messages[i], &requesting, i < sent);
        rounds->checked.messages += i < sent;
        rounds->checked.bytes += i < sent ? mine->messages[i].size : 0;
    }
    peer_exchange(&sent, &arrived, sizeof sent);
    bool holds = sent == DEPTH && arrived == DEPTH;
    if (!holds) {
        endpoint_move_to(rounds->endpoint, IBV_QPS_ERR);
    }
    check_arrivals(rounds->endpoint, theirs, arrived);
    return holds;
}

void check_mixed(void) {
    requesting = buffer_create(BUFFER_BYTES);
    responding = buffer_create(BUFFER_BYTES);
    remote = buffer_exchange(&responding);
    play_rounds(IBV_QPT_RC, play);
}
