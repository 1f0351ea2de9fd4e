// Posting work requests and checking their completions.
#pragma once

#include "endpoint.h"

// One signalled request with at most one scatter entry, until the caller changes `wr`.
struct request {
    struct ibv_send_wr wr;
    struct ibv_sge local;
};

#define NO_REMOTE_MEMORY ((struct remote_memory) {0})

const char *status_name(enum ibv_wc_status status);
const char *opcode_name(enum ibv_wr_opcode opcode);
bool is_send(enum ibv_wr_opcode opcode);
bool is_atomic(enum ibv_wr_opcode opcode);
bool consumes_receive(enum ibv_wr_opcode opcode);

// The immediate data, for opcodes that carry it, is derived from `id`.
struct request make_request(enum ibv_wr_opcode opcode, uint64_t id, struct ibv_sge local, struct remote_memory remote);
// Aims the request at the UD queue pair of the endpoint's peer.
void address_datagram(struct request *request, const struct endpoint *endpoint, struct ibv_ah *destination);
// Posts the requests with one call and returns its error number.
int try_post(struct endpoint *endpoint, struct request *requests, size_t count);
void post(struct endpoint *endpoint, struct request *requests, size_t count);
void post_one(struct endpoint *endpoint, struct request request);
void post_scattered_receive(struct endpoint *endpoint, uint64_t id, struct ibv_sge *entries, int count);
void post_receive(struct endpoint *endpoint, uint64_t id, struct ibv_sge entry);

bool poll_completion(struct ibv_cq *cq, struct ibv_wc *completion);
struct ibv_wc await_completion(struct ibv_cq *cq);
void expect_no_completion(struct ibv_cq *cq);
// Checks the fields that are valid whatever the status.
bool expect_completion(const struct endpoint *endpoint, const struct ibv_wc *completion, uint64_t id,
                       enum ibv_wc_status status);
void await_status(const struct endpoint *endpoint, struct ibv_cq *cq, uint64_t id, enum ibv_wc_status status);
// These two end the process unless the next completion is the right one and successful.
struct ibv_wc await_sent(const struct endpoint *endpoint, enum ibv_wr_opcode opcode, uint64_t id);
// The sender must have used the same `id`.
struct ibv_wc await_received(const struct endpoint *endpoint, enum ibv_wr_opcode opcode, uint64_t id, size_t length);
