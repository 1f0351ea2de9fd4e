// A queue pair with its two completion queues, and the ways to connect it.
#pragma once

#include "device.h"

enum { MAX_SCATTER_ENTRIES = 5, MAX_INLINE_BYTES = 256, ENDLESS_RNR_RETRY = 7, QKEY = 0x11223344 };

struct endpoint_options {
    enum ibv_qp_type type;
    uint8_t port;
    // Which of the port's LIDs to use.
    uint8_t path_bits;
    uint32_t depth;
    struct ibv_srq *srq;
    // If not zero, the queue pair and its completion queues are extended ones.
    uint64_t send_operations;
    // Receives the events of both completion queues; each queue's context is its endpoint.
    struct ibv_comp_channel *channel;
    unsigned remote_rights;
    enum ibv_mtu mtu;
    uint32_t first_psn;
    uint8_t timeout;
    uint8_t retry_cnt;
    uint8_t rnr_retry;
};

extern const struct endpoint_options DEFAULT_OPTIONS;

struct endpoint_address {
    struct port_address port;
    uint32_t qp_num;
    uint32_t first_psn;
};

struct endpoint {
    struct endpoint_options options;
    struct ibv_qp *qp;
    struct ibv_cq *send_cq;
    struct ibv_cq *receive_cq;
    struct ibv_qp_cap granted;
    struct port_address own;
    struct endpoint_address remote;
};

// The arguments of the ibv_modify_qp call that reaches a state.
struct transition {
    struct ibv_qp_attr attributes;
    int mask;
};

// The new queue pair is in Reset.
struct endpoint *endpoint_create(const struct endpoint_options *options);
void endpoint_destroy(struct endpoint *endpoint);
struct endpoint_address endpoint_address(const struct endpoint *endpoint);

struct transition transition_to(const struct endpoint *endpoint, enum ibv_qp_state state);
void endpoint_move_to(struct endpoint *endpoint, enum ibv_qp_state state);
void endpoint_modify(struct endpoint *endpoint, struct ibv_qp_attr attributes, int mask);
struct ibv_qp_attr endpoint_query(const struct endpoint *endpoint, int mask);
// Goes from Reset to RTS.
void endpoint_connect(struct endpoint *endpoint, struct endpoint_address remote);
// Both sides call this; it returns once both queue pairs are in RTS.
struct endpoint *endpoint_to_peer(const struct endpoint_options *options);
void expect_state(const struct endpoint *endpoint, enum ibv_qp_state expected);
