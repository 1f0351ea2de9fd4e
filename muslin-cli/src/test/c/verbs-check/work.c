#include "work.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

#define STATUS(name) [IBV_WC_##name] = #name

static const char *const STATUS_NAMES[] = {
    STATUS(SUCCESS), STATUS(LOC_LEN_ERR), STATUS(LOC_QP_OP_ERR), STATUS(LOC_EEC_OP_ERR), STATUS(LOC_PROT_ERR),
    STATUS(WR_FLUSH_ERR), STATUS(MW_BIND_ERR), STATUS(BAD_RESP_ERR), STATUS(LOC_ACCESS_ERR), STATUS(REM_INV_REQ_ERR),
    STATUS(REM_ACCESS_ERR), STATUS(REM_OP_ERR), STATUS(RETRY_EXC_ERR), STATUS(RNR_RETRY_EXC_ERR),
    STATUS(LOC_RDD_VIOL_ERR), STATUS(REM_INV_RD_REQ_ERR), STATUS(REM_ABORT_ERR), STATUS(INV_EECN_ERR),
    STATUS(INV_EEC_STATE_ERR), STATUS(FATAL_ERR), STATUS(RESP_TIMEOUT_ERR), STATUS(GENERAL_ERR),
};

static const struct {
    const char *name;
    enum ibv_wc_opcode completes_as;
    bool has_immediate;
} OPCODES[] = {
    [IBV_WR_SEND] = {"send", IBV_WC_SEND, false},
    [IBV_WR_SEND_WITH_IMM] = {"send with immediate", IBV_WC_SEND, true},
    [IBV_WR_RDMA_WRITE] = {"write", IBV_WC_RDMA_WRITE, false},
    [IBV_WR_RDMA_WRITE_WITH_IMM] = {"write with immediate", IBV_WC_RDMA_WRITE, true},
    [IBV_WR_RDMA_READ] = {"read", IBV_WC_RDMA_READ, false},
    [IBV_WR_ATOMIC_FETCH_AND_ADD] = {"fetch-add", IBV_WC_FETCH_ADD, false},
    [IBV_WR_ATOMIC_CMP_AND_SWP] = {"compare-swap", IBV_WC_COMP_SWAP, false},
    [IBV_WR_LOCAL_INV] = {"local invalidate", IBV_WC_LOCAL_INV, false},
    [IBV_WR_BIND_MW] = {"bind", IBV_WC_BIND_MW, false},
    [IBV_WR_SEND_WITH_INV] = {"send with invalidate", IBV_WC_SEND, false},
};

const char *status_name(enum ibv_wc_status status) {
    return status < COUNT_OF(STATUS_NAMES) ? STATUS_NAMES[status] : "UNKNOWN";
}

const char *opcode_name(enum ibv_wr_opcode opcode) {
    return OPCODES[opcode].name;
}

bool is_send(enum ibv_wr_opcode opcode) {
    return OPCODES[opcode].completes_as == IBV_WC_SEND;
}

bool is_atomic(enum ibv_wr_opcode opcode) {
    return opcode == IBV_WR_ATOMIC_FETCH_AND_ADD || opcode == IBV_WR_ATOMIC_CMP_AND_SWP;
}

bool consumes_receive(enum ibv_wr_opcode opcode) {
    return is_send(opcode) || OPCODES[opcode].has_immediate;
}

// Four different bytes, so that a swapped byte order shows.
static uint32_t immediate_for(uint64_t id) {
    return 0xf1e2d3c4 + (uint32_t) id;
}

struct request make_request(enum ibv_wr_opcode opcode, uint64_t id, struct ibv_sge local, struct remote_memory remote) {
    struct ibv_send_wr wr = {
        .wr_id = id,
        .opcode = opcode,
        .send_flags = IBV_SEND_SIGNALED,
        .num_sge = local.length > 0,
        .imm_data = htonl(immediate_for(id)),
    };
    if (is_atomic(opcode)) {
        wr.wr.atomic.remote_addr = remote.address;
        wr.wr.atomic.rkey = remote.rkey;
    } else {
        wr.wr.rdma.remote_addr = remote.address;
        wr.wr.rdma.rkey = remote.rkey;
    }
    return (struct request) {wr, local};
}

void address_datagram(struct request *request, const struct endpoint *endpoint, struct ibv_ah *destination) {
    request->wr.wr.ud.ah = destination;
    request->wr.wr.ud.remote_qpn = endpoint->remote.qp_num;
    request->wr.wr.ud.remote_qkey = QKEY;
}

int try_post(struct endpoint *endpoint, struct request *requests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct ibv_send_wr *wr = &requests[i].wr;
        wr->sg_list = wr->sg_list ? wr->sg_list : &requests[i].local;
        wr->next = i + 1 < count ? &requests[i + 1].wr : NULL;
    }
    struct ibv_send_wr *refused;
    // Older rxe providers negate the errors that they find themselves.
    return abs(ibv_post_send(endpoint->qp, &requests[0].wr, &refused));
}

void post(struct endpoint *endpoint, struct request *requests, size_t count) {
    require_success("ibv_post_send", try_post(endpoint, requests, count));
}

void post_one(struct endpoint *endpoint, struct request request) {
    post(endpoint, &request, 1);
}

void post_scattered_receive(struct endpoint *endpoint, uint64_t id, struct ibv_sge *entries, int count) {
    struct ibv_recv_wr wr = {.wr_id = id, .sg_list = entries, .num_sge = count}, *refused;
    if (endpoint->options.srq) {
        require_success("ibv_post_srq_recv", ibv_post_srq_recv(endpoint->options.srq, &wr, &refused));
    } else {
        require_success("ibv_post_recv", ibv_post_recv(endpoint->qp, &wr, &refused));
    }
}

void post_receive(struct endpoint *endpoint, uint64_t id, struct ibv_sge entry) {
    post_scattered_receive(endpoint, id, &entry, entry.length > 0);
}

bool poll_completion(struct ibv_cq *cq, struct ibv_wc *completion) {
    int found = ibv_poll_cq(cq, 1, completion);
    require(found >= 0, "ibv_poll_cq returned %d", found);
    return found > 0;
}

struct ibv_wc await_completion(struct ibv_cq *cq) {
    const struct endpoint *owner = cq->cq_context;
    waiting_for(cq == owner->send_cq ? "a send completion" : "a receive completion");
    struct ibv_wc completion;
    while (!poll_completion(cq, &completion)) {
        sched_yield();
    }
    waiting_for(NULL);
    return completion;
}

void expect_no_completion(struct ibv_cq *cq) {
    struct ibv_wc completion;
    while (poll_completion(cq, &completion)) {
        expect(false, "unexpected completion of request %" PRIu64 " with status %s",
               completion.wr_id, status_name(completion.status));
    }
}

bool expect_completion(const struct endpoint *endpoint, const struct ibv_wc *completion, uint64_t id,
                       enum ibv_wc_status status) {
    return expect(completion->wr_id == id && completion->status == status,
                  "request %" PRIu64 " completed with %s, expected request %" PRIu64 " with %s",
                  completion->wr_id, status_name(completion->status), id, status_name(status))
        && expect_equal("the completion's qp_num", completion->qp_num, endpoint->qp->qp_num);
}

void await_status(const struct endpoint *endpoint, struct ibv_cq *cq, uint64_t id, enum ibv_wc_status status) {
    struct ibv_wc completion = await_completion(cq);
    expect_completion(endpoint, &completion, id, status);
}

static struct ibv_wc await_success(const struct endpoint *endpoint, struct ibv_cq *cq, uint64_t id,
                                   enum ibv_wc_opcode opcode) {
    struct ibv_wc completion = await_completion(cq);
    require(expect_completion(endpoint, &completion, id, IBV_WC_SUCCESS), "the QP is of no further use");
    expect_equal("the completion's opcode", completion.opcode, opcode);
    return completion;
}

struct ibv_wc await_sent(const struct endpoint *endpoint, enum ibv_wr_opcode opcode, uint64_t id) {
    return await_success(endpoint, endpoint->send_cq, id, OPCODES[opcode].completes_as);
}

struct ibv_wc await_received(const struct endpoint *endpoint, enum ibv_wr_opcode opcode, uint64_t id, size_t length) {
    enum ibv_wc_opcode expected = is_send(opcode) ? IBV_WC_RECV : IBV_WC_RECV_RDMA_WITH_IMM;
    struct ibv_wc completion = await_success(endpoint, endpoint->receive_cq, id, expected);
    expect_equal("the receive's byte_len", completion.byte_len, length);
    bool has_immediate = completion.wc_flags & IBV_WC_WITH_IMM;
    if (expect_equal("the WITH_IMM flag", has_immediate, OPCODES[opcode].has_immediate) && has_immediate) {
        expect_equal("the immediate data", ntohl(completion.imm_data), immediate_for(id));
    }
    return completion;
}
