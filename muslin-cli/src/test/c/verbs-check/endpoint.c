#include "endpoint.h"

#include <stdlib.h>

#include "peer.h"

enum { READS_IN_FLIGHT = 16, RNR_TIMER_640_US = 12 };

const struct endpoint_options DEFAULT_OPTIONS = {
    .type = IBV_QPT_RC,
    .port = PORT_NUMBER,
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
    if (endpoint->options.send_operations) {
        struct ibv_cq_init_attr_ex wanted = {
            .cqe = entries, .cq_context = endpoint, .wc_flags = IBV_WC_STANDARD_FLAGS};
        return ibv_cq_ex_to_cq(require_created("ibv_create_cq_ex", ibv_create_cq_ex(device.context, &wanted)));
    }
    return require_created("ibv_create_cq",
                           ibv_create_cq(device.context, entries, endpoint, endpoint->options.channel, 0));
}

struct endpoint *endpoint_create(const struct endpoint_options *options) {
    struct endpoint *endpoint = require_created("calloc", calloc(1, sizeof *endpoint));
    endpoint->options = *options;
    endpoint->own = address_of_port(options->port);
    endpoint->own.lid += options->path_bits;
    endpoint->send_cq = create_cq(endpoint);
    endpoint->receive_cq = create_cq(endpoint);
    struct ibv_qp_init_attr_ex wanted = {
        .comp_mask = IBV_QP_INIT_ATTR_PD | (options->send_operations ? IBV_QP_INIT_ATTR_SEND_OPS_FLAGS : 0),
        .pd = device.pd,
        .send_ops_flags = options->send_operations,
        .srq = options->srq,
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
    // With no more than a protection domain in the mask, this is plain ibv_create_qp.
    endpoint->qp = require_created("ibv_create_qp_ex", ibv_create_qp_ex(device.context, &wanted));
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
    return (struct endpoint_address) {endpoint->own, endpoint->qp->qp_num, endpoint->options.first_psn};
}

static int required_attributes(enum ibv_qp_type type, enum ibv_qp_state state) {
    const int path = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN;
    const int rc_receiving = IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER;
    const int rc_sending = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC;
    switch (state) {
    case IBV_QPS_INIT:
        return IBV_QP_PKEY_INDEX | IBV_QP_PORT | (type == IBV_QPT_UD ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS);
    case IBV_QPS_RTR:
        return (type == IBV_QPT_UD ? 0 : path) | (type == IBV_QPT_RC ? rc_receiving : 0);
    case IBV_QPS_RTS:
        return IBV_QP_SQ_PSN | (type == IBV_QPT_RC ? rc_sending : 0);
    default:
        return 0;
    }
}

struct transition transition_to(const struct endpoint *endpoint, enum ibv_qp_state state) {
    const struct endpoint_options *options = &endpoint->options;
    struct ibv_ah_attr path = path_to(&endpoint->remote.port, device.uses_grh);
    path.port_num = options->port;
    path.src_path_bits = options->path_bits;
    return (struct transition) {
        .mask = IBV_QP_STATE | required_attributes(options->type, state),
        .attributes = {
            .qp_state = state,
            .port_num = options->port,
            .qp_access_flags = options->remote_rights,
            .qkey = QKEY,
            .ah_attr = path,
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

void endpoint_modify(struct endpoint *endpoint, struct ibv_qp_attr attributes, int mask) {
    require_success("ibv_modify_qp", ibv_modify_qp(endpoint->qp, &attributes, mask));
}

struct ibv_qp_attr endpoint_query(const struct endpoint *endpoint, int mask) {
    struct ibv_qp_attr attributes;
    struct ibv_qp_init_attr creation;
    require_success("ibv_query_qp", ibv_query_qp(endpoint->qp, &attributes, mask, &creation));
    return attributes;
}

void endpoint_move_to(struct endpoint *endpoint, enum ibv_qp_state state) {
    struct transition transition = transition_to(endpoint, state);
    endpoint_modify(endpoint, transition.attributes, transition.mask);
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
    enum ibv_qp_state actual = endpoint_query(endpoint, IBV_QP_STATE).qp_state;
    expect(actual == expected, "the QP is in %s, expected %s",
           actual < COUNT_OF(names) ? names[actual] : "an unknown state", names[expected]);
}
