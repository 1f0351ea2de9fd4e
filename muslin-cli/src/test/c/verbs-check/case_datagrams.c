// Random datagrams in both directions. The network may lose, repeat or reorder them, but must not change one.
#include <arpa/inet.h>

#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "rounds.h"

enum { BURST = 16, RECEIVES = 4 * BURST, GRH_BYTES = sizeof(struct ibv_grh), SLOT_BYTES = 8192 };

static struct buffer sources, slots;

// Those of one connection.
static struct {
    struct ibv_ah *destination;
    uint64_t posted;
    uint64_t completed;
} receives;

// A datagram's immediate data is its pattern and gives its size, so that one can be checked whenever it comes.
static size_t size_of(uint32_t message) {
    return message % (mtu_bytes(device.port.active_mtu) + 1);
}

static void fill_receive_queue(struct endpoint *endpoint) {
    for (; receives.posted < receives.completed + RECEIVES; receives.posted++) {
        size_t offset = receives.posted % RECEIVES * SLOT_BYTES;
        fill_guard(slots.bytes + offset, SLOT_BYTES);
        post_receive(endpoint, receives.posted, buffer_part(&slots, offset, SLOT_BYTES));
    }
}

static void check_arrivals(struct rounds *rounds) {
    for (struct ibv_wc completion; poll_completion(rounds->endpoint->receive_cq, &completion); receives.completed++) {
        bool has_arrived = completion.status == IBV_WC_SUCCESS;
        expect_completion(rounds->endpoint, &completion, receives.completed,
                          has_arrived ? IBV_WC_SUCCESS : IBV_WC_WR_FLUSH_ERR);
        if (has_arrived) {
            const uint8_t *bytes = slots.bytes + receives.completed % RECEIVES * SLOT_BYTES + GRH_BYTES;
            uint32_t message = ntohl(completion.imm_data);
            expect_equal("a datagram's length", completion.byte_len, GRH_BYTES + size_of(message));
            expect_pattern("a datagram", bytes, size_of(message), message, 0);
            expect_guard("the rest of its slot", bytes + size_of(message), SLOT_BYTES - GRH_BYTES - size_of(message));
            rounds->checked.messages++;
            rounds->checked.bytes += size_of(message);
        }
    }
}

static struct request draw_datagram(struct rounds *rounds, size_t offset) {
    uint32_t message = random_below(&rounds->seed, UINT32_MAX);
    fill_pattern(sources.bytes + offset, size_of(message), message, 0);
    struct ibv_sge source = buffer_part(&sources, offset, size_of(message));
    struct request request = make_request(IBV_WR_SEND_WITH_IMM, message, source, NO_REMOTE_MEMORY);
    request.wr.imm_data = htonl(message);
    address_datagram(&request, rounds->endpoint, receives.destination);
    return request;
}

static bool play(struct rounds *rounds) {
    if (!receives.destination) {
        struct ibv_ah_attr path = path_to(&rounds->endpoint->remote.port, device.uses_grh);
        receives.destination = require_created("ibv_create_ah", ibv_create_ah(device.pd, &path));
        receives.posted = receives.completed = 0;
    }
    fill_receive_queue(rounds->endpoint);
    struct request requests[BURST];
    for (int i = 0; i < BURST; i++) {
        requests[i] = draw_datagram(rounds, i * SLOT_BYTES);
    }
    post(rounds->endpoint, requests, BURST);
    uint32_t mine = await_requests(rounds, requests, BURST), theirs;
    peer_exchange(&mine, &theirs, sizeof mine);
    check_arrivals(rounds);
    bool holds = mine == BURST && theirs == BURST;
    if (!holds) {
        require_success("ibv_destroy_ah", ibv_destroy_ah(receives.destination));
        receives.destination = NULL;
    }
    return holds;
}

void check_datagrams(void) {
    sources = buffer_create(BURST * SLOT_BYTES);
    slots = buffer_create(RECEIVES * SLOT_BYTES);
    play_rounds(IBV_QPT_UD, play);
}
