#include "endpoint.h"

#include <stdlib.h>

#include "peer.h"

enum { READS_IN_FLIGHT = 16, RNR_TIMER_640_US = 12 };

const struct endpoint_options DEFAULT_OPTIONS = {
    .type = IBV_QPT_RC,
    .depth = 256,
    .remote_rights = REMOTE_RIGHTS,
    .mtu = IBV_MTU_1024,
    .first_psn = 0x123456,
    // About a second, so that a busy machine causes no retries.
    .timeout = 18,
    // Soft-RoCE takes 7 to mean for ever.
    .retry_cnt = 6,
    .rnr_retry = ENDLESS_RNR_RETRY,
};

static struct ibv_cq *create_cq(struct endpoint *endpoint) {
    // A work queue may be granted up to twice the depth that was asked for.
    int entries = 2 * endpoint->options.depth;
    return require_created("ibv_create_cq",
                           ibv_create_cq(device.context, entries, endpoint, endpoint->options.channel, 0));
}

struct endpoint *endpoint_create(const struct endpoint_options *options) {
    struct endpoint *endpoint = require_created("calloc", calloc(1, sizeof *endpoint));
    endpoint->options = *options;
    endpoint->send_cq = create_cq(endpoint);
    endpoint->receive_cq = create_cq(endpoint);
    struct ibv_qp_init_attr wanted = {
        .qp_type = options->type,
        .send_cq = endpoint->send_cq,
        .recv_cq = endpoint->receive_cq,
        .cap = {
            .max_send_wr = options->depth,
            .max_recv_wr = options->depth,
            .max_send_sge = MAX_SCATTER_ENTRIES,
            .max_recv_sge = MAX_SCATTER_ENTRIES,
            .max_inline_data = MAX_INLINE_BYTES,
        },
    };
    endpoint->qp = require_created("ibv_create_qp", ibv_create_qp(device.pd, &wanted));
    endpoint->granted = wanted.cap;
    return endpoint;
}

void endpoint_destroy(struct endpoint *endpoint) {
    require_success("ibv_destroy_qp", ibv_destroy_qp(endpoint->qp));
    require_success("ibv_destroy_cq", ibv_destroy_cq(endpoint->send_cq));
    require_success("ibv_destroy_cq", ibv_destroy_cq(endpoint->receive_cq));
    free(endpoint);
}

struct endpoint_address endpoint_address(const struct endpoint *endpoint) {
    return (struct endpoint_address) {device.address, endpoint->qp->qp_num, endpoint->options.first_psn};
}

static int required_attributes(bool connected, enum ibv_qp_state state) {
    const int rc_receiving = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC
        | IBV_QP_MIN_RNR_TIMER;
    const int rc_sending = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC;
    switch (state) {
    case IBV_QPS_INIT:
        return IBV_QP_PKEY_INDEX | IBV_QP_PORT | (connected ? IBV_QP_ACCESS_FLAGS : IBV_QP_QKEY);
    case IBV_QPS_RTR:
        return connected ? rc_receiving : 0;
    case IBV_QPS_RTS:
        return IBV_QP_SQ_PSN | (connected ? rc_sending : 0);
    default:
        return 0;
    }
}

struct transition transition_to(const struct endpoint *endpoint, enum ibv_qp_state state) {
    const struct endpoint_options *options = &endpoint->options;
    return (struct transition) {
        .mask = IBV_QP_STATE | required_attributes(options->type == IBV_QPT_RC, state),
        .attributes = {
            .qp_state = state,
            .port_num = PORT_NUMBER,
            .qp_access_flags = options->remote_rights,
            .qkey = QKEY,
            .ah_attr = path_to(&endpoint->remote.port, device.uses_grh),
            .path_mtu = options->mtu,
            .dest_qp_num = endpoint->remote.qp_num,
            .rq_psn = endpoint->remote.first_psn,
            .max_dest_rd_atomic = READS_IN_FLIGHT,
            .min_rnr_timer = RNR_TIMER_640_US,
            .sq_psn = options->first_psn,
            .timeout = options->timeout,
            .retry_cnt = options->retry_cnt,
            .rnr_retry = options->rnr_retry,
            .max_rd_atomic = READS_IN_FLIGHT,
        },
    };
}

void endpoint_move_to(struct endpoint *endpoint, enum ibv_qp_state state) {
    struct transition transition = transition_to(endpoint, state);
    require_success("ibv_modify_qp", ibv_modify_qp(endpoint->qp, &transition.attributes, transition.mask));
}

void endpoint_connect(struct endpoint *endpoint, struct endpoint_address remote) {
    endpoint->remote = remote;
    endpoint_move_to(endpoint, IBV_QPS_INIT);
    endpoint_move_to(endpoint, IBV_QPS_RTR);
    endpoint_move_to(endpoint, IBV_QPS_RTS);
}

struct endpoint *endpoint_to_peer(const struct endpoint_options *options) {
    struct endpoint *endpoint = endpoint_create(options);
    // Equal PSNs on both sides would hide a mix-up of the two directions.
    endpoint->options.first_psn -= is_client() ? 0 : 1;
    struct endpoint_address mine = endpoint_address(endpoint), theirs;
    peer_exchange(&mine, &theirs, sizeof mine);
    endpoint_connect(endpoint, theirs);
    peer_barrier();
    return endpoint;
}

void expect_state(const struct endpoint *endpoint, enum ibv_qp_state expected) {
    static const char *const names[] = {"Reset", "Init", "RTR", "RTS", "SQD", "SQE", "Error"};
    struct ibv_qp_attr attributes;
    struct ibv_qp_init_attr creation;
    require_success("ibv_query_qp", ibv_query_qp(endpoint->qp, &attributes, IBV_QP_STATE, &creation));
    enum ibv_qp_state actual = attributes.qp_state;
    expect(actual == expected, "the QP is in %s, expected %s",
           actual < COUNT_OF(names) ? names[actual] : "an unknown state", names[expected]);
}
