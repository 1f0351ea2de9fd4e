// A wrong key, range or right gives the right status, stops the QP and changes no memory.
#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "work.h"

enum {
    // Several packets, so that checking each packet alone would let the first ones through.
    REGION_BYTES = 3 * 1024 + 512,
    ARENA_BYTES = REGION_BYTES + 2 * GUARD_MARGIN,
    WORD = sizeof(uint64_t),
    KEY_DAMAGE = 0x005a5a5a,
};

enum { FAULTY_ID = 1, SIGNALLED_ID, UNSIGNALLED_ID, LATE_ID, FIRST_RECEIVE_ID, SECOND_RECEIVE_ID };

enum operation { WRITE = 1, READ = 2, ATOMIC = 4, SEND = 8, ONE_SIDED = WRITE | READ | ATOMIC };

enum fault {
    NO_FAULT,
    WRONG_KEY,
    KEY_OFF_BY_ONE_BIT,
    DEREGISTERED_KEY,
    PAST_THE_END,
    BEFORE_THE_START,
    WRAPPING_RANGE,
    REGION_LACKS_RIGHT,
    QP_LACKS_RIGHT,
    OTHER_PD,
    TOO_LONG,
    TOO_SHORT,
};

static const struct scenario {
    const char *name;
    unsigned operations;
    enum fault client_fault;
    enum fault server_fault;
    enum ibv_wc_status status;
    // Of the first receive, where the fault is the server's.
    enum ibv_wc_status receive_status;
} SCENARIOS[] = {
    {"wrong rkey", ONE_SIDED, NO_FAULT, WRONG_KEY, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"rkey off by one bit", ONE_SIDED, NO_FAULT, KEY_OFF_BY_ONE_BIT, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"deregistered rkey", ONE_SIDED, NO_FAULT, DEREGISTERED_KEY, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"range past the end", ONE_SIDED, NO_FAULT, PAST_THE_END, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"range before the start", ONE_SIDED, NO_FAULT, BEFORE_THE_START, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"range that wraps", ONE_SIDED, NO_FAULT, WRAPPING_RANGE, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"region without the right", ONE_SIDED, NO_FAULT, REGION_LACKS_RIGHT, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"QP without the right", ONE_SIDED, NO_FAULT, QP_LACKS_RIGHT, IBV_WC_REM_INV_REQ_ERR, IBV_WC_WR_FLUSH_ERR},
    {"region of another PD", ONE_SIDED, NO_FAULT, OTHER_PD, IBV_WC_REM_ACCESS_ERR, IBV_WC_WR_FLUSH_ERR},
    {"receive too short", SEND, NO_FAULT, TOO_SHORT, IBV_WC_REM_INV_REQ_ERR, IBV_WC_LOC_LEN_ERR},
    {"receive with a wrong lkey", SEND, NO_FAULT, WRONG_KEY, IBV_WC_REM_OP_ERR, IBV_WC_LOC_PROT_ERR},
    {"wrong lkey", WRITE | READ | SEND, WRONG_KEY, .status = IBV_WC_LOC_PROT_ERR},
    {"local region of another PD", WRITE | READ | SEND, OTHER_PD, .status = IBV_WC_LOC_PROT_ERR},
    {"local range too long", WRITE | READ | SEND, TOO_LONG, .status = IBV_WC_LOC_PROT_ERR},
    {"local region without LOCAL_WRITE", READ, REGION_LACKS_RIGHT, .status = IBV_WC_LOC_PROT_ERR},
};

static const struct action {
    enum operation operation;
    enum ibv_wr_opcode opcode;
    unsigned remote_right;
    size_t length;
} ACTIONS[] = {
    {WRITE, IBV_WR_RDMA_WRITE, IBV_ACCESS_REMOTE_WRITE, REGION_BYTES},
    {READ, IBV_WR_RDMA_READ, IBV_ACCESS_REMOTE_READ, REGION_BYTES},
    {ATOMIC, IBV_WR_ATOMIC_FETCH_AND_ADD, IBV_ACCESS_REMOTE_ATOMIC, WORD},
    {SEND, IBV_WR_SEND, 0, REGION_BYTES},
};

// One side of a trial. Its region lies in the middle of an arena, all of which is watched for changes.
struct side {
    struct endpoint *endpoint;
    uint8_t *arena;
    struct ibv_pd *pd;
    struct ibv_mr *mr;
    // How the faulty request names this side's memory.
    struct ibv_sge local;
    struct remote_memory offered;
    struct remote_memory remote;
    // For the sound requests behind the faulty one, which must never be carried out.
    struct buffer bystander;
    struct remote_memory remote_bystander;
};

static uint64_t faulty_address(uint64_t start, enum fault fault, const struct action *action) {
    // Atomics must stay aligned, or they would fail for that reason instead.
    size_t smallest_step = action->operation == ATOMIC ? WORD : 1;
    switch (fault) {
    case PAST_THE_END:
        return start + REGION_BYTES - action->length + smallest_step;
    case BEFORE_THE_START:
        return start - smallest_step;
    case WRAPPING_RANGE:
        return -(uint64_t) WORD;
    default:
        return start;
    }
}

static void register_region(struct side *side, enum fault fault, const struct action *action) {
    unsigned needed = is_client() ? ALL_RIGHTS : action->remote_right;
    unsigned rights = fault == REGION_LACKS_RIGHT ? ALL_RIGHTS & ~needed : ALL_RIGHTS;
    side->pd = fault == OTHER_PD ? require_created("ibv_alloc_pd", ibv_alloc_pd(device.context)) : device.pd;
    side->mr = register_memory(side->pd, side->arena + GUARD_MARGIN, REGION_BYTES - (fault == TOO_LONG), rights);

    uint32_t damage = fault == WRONG_KEY ? KEY_DAMAGE : fault == KEY_OFF_BY_ONE_BIT;
    uint64_t address = faulty_address((uintptr_t) side->mr->addr, fault, action);
    side->local = (struct ibv_sge) {address, action->length - (fault == TOO_SHORT), side->mr->lkey ^ damage};
    side->offered = (struct remote_memory) {address, side->mr->rkey ^ damage};
    if (fault == DEREGISTERED_KEY) {
        deregister_memory(side->mr);
        side->mr = NULL;
    }
}

static struct side open_side(enum fault fault, const struct action *action) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.remote_rights &= fault == QP_LACKS_RIGHT ? ~action->remote_right : ~0u;
    struct side side = {
        .endpoint = endpoint_to_peer(&options),
        .arena = map_memory(ARENA_BYTES),
        .bystander = buffer_create(WORD),
    };
    fill_pattern(side.arena, ARENA_BYTES, is_client(), 0);
    fill_pattern(side.bystander.bytes, WORD, is_client(), 0);
    register_region(&side, fault, action);
    if (!is_client()) {
        post_receive(side.endpoint, FIRST_RECEIVE_ID,
                     action->operation == SEND ? side.local : buffer_part(&side.bystander, 0, WORD));
        post_receive(side.endpoint, SECOND_RECEIVE_ID, buffer_part(&side.bystander, 0, WORD));
    }
    peer_exchange(&side.offered, &side.remote, sizeof side.offered);
    side.remote_bystander = buffer_exchange(&side.bystander);
    return side;
}

// A send that proves too long may already have filled the receive, so `writable` bytes of the region are exempt.
static void check_and_close_side(struct side *side, size_t writable) {
    expect_no_completion(side->endpoint->send_cq);
    expect_no_completion(side->endpoint->receive_cq);
    size_t rest = GUARD_MARGIN + writable;
    expect_pattern("memory before the region", side->arena, GUARD_MARGIN, is_client(), 0);
    expect_pattern("memory from the region on", side->arena + rest, ARENA_BYTES - rest, is_client(), rest);
    expect_pattern("the later requests' memory", side->bystander.bytes, WORD, is_client(), 0);

    endpoint_destroy(side->endpoint);
    buffer_destroy(&side->bystander);
    if (side->mr) {
        deregister_memory(side->mr);
    }
    if (side->pd != device.pd) {
        require_success("ibv_dealloc_pd", ibv_dealloc_pd(side->pd));
    }
    unmap_memory(side->arena, ARENA_BYTES);
}

static struct request sound_request(const struct side *side, enum ibv_wr_opcode opcode, uint64_t id) {
    return make_request(opcode, id, buffer_part(&side->bystander, 0, WORD), side->remote_bystander);
}

static void request_and_fail(struct side *side, const struct scenario *scenario, const struct action *action) {
    struct endpoint *endpoint = side->endpoint;
    struct request chain[] = {
        make_request(action->opcode, FAULTY_ID, side->local, side->remote),
        sound_request(side, IBV_WR_RDMA_WRITE, SIGNALLED_ID),
        sound_request(side, IBV_WR_SEND, UNSIGNALLED_ID),
    };
    if (action->operation == ATOMIC) {
        chain[0].wr.wr.atomic.compare_add = 1;
    }
    // A read's local buffer may be checked only when the data returns, by when an unfenced write has left.
    if (action->operation == READ && scenario->client_fault != NO_FAULT) {
        chain[1].wr.send_flags |= IBV_SEND_FENCE;
    }
    chain[2].wr.send_flags = 0;
    post(endpoint, chain, COUNT_OF(chain));

    struct ibv_wc completion = await_completion(endpoint->send_cq);
    expect_completion(endpoint, &completion, FAULTY_ID, scenario->status);
    require(completion.status != IBV_WC_SUCCESS, "no flush will follow");
    await_status(endpoint, endpoint->send_cq, SIGNALLED_ID, IBV_WC_WR_FLUSH_ERR);
    await_status(endpoint, endpoint->send_cq, UNSIGNALLED_ID, IBV_WC_WR_FLUSH_ERR);
    expect_state(endpoint, IBV_QPS_ERR);
    post_one(endpoint, sound_request(side, IBV_WR_RDMA_WRITE, LATE_ID));
    await_status(endpoint, endpoint->send_cq, LATE_ID, IBV_WC_WR_FLUSH_ERR);
}

static void check_responder(struct side *side, const struct scenario *scenario) {
    struct endpoint *endpoint = side->endpoint;
    if (scenario->server_fault == NO_FAULT) {
        // The client's completion does not wait for packets that should never have left.
        sleep_ms(QUIET_MS);
        expect_state(endpoint, IBV_QPS_RTS);
        return;
    }
    await_status(endpoint, endpoint->receive_cq, FIRST_RECEIVE_ID, scenario->receive_status);
    await_status(endpoint, endpoint->receive_cq, SECOND_RECEIVE_ID, IBV_WC_WR_FLUSH_ERR);
    expect_state(endpoint, IBV_QPS_ERR);
}

static void check_failure(const struct scenario *scenario, const struct action *action) {
    begin_step("%s, %s", opcode_name(action->opcode), scenario->name);
    enum fault fault = is_client() ? scenario->client_fault : scenario->server_fault;
    struct side side = open_side(fault, action);
    if (is_client()) {
        request_and_fail(&side, scenario, action);
    }
    peer_barrier();
    if (!is_client()) {
        check_responder(&side, scenario);
    }
    check_and_close_side(&side, fault == TOO_SHORT ? side.local.length : 0);
}

static void check_empty_write_ignores_key(void) {
    begin_step("write of 0 bytes, wrong rkey");
    const struct action empty_write = {WRITE, IBV_WR_RDMA_WRITE, IBV_ACCESS_REMOTE_WRITE, 0};
    struct side side = open_side(is_client() ? NO_FAULT : WRONG_KEY, &empty_write);
    if (is_client()) {
        post_one(side.endpoint, make_request(IBV_WR_RDMA_WRITE, FAULTY_ID, side.local, side.remote));
        await_sent(side.endpoint, IBV_WR_RDMA_WRITE, FAULTY_ID);
    }
    peer_barrier();
    expect_state(side.endpoint, IBV_QPS_RTS);
    check_and_close_side(&side, 0);
}

void check_errors(void) {
    for (size_t s = 0; s < COUNT_OF(SCENARIOS); s++) {
        for (size_t a = 0; a < COUNT_OF(ACTIONS); a++) {
            if (SCENARIOS[s].operations & ACTIONS[a].operation) {
                check_failure(&SCENARIOS[s], &ACTIONS[a]);
            }
        }
    }
    check_empty_write_ignores_key();
}
