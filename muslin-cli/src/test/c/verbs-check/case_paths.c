// Paths that need a host with two adapters of two ports each, and an LMC above 0.
#include <errno.h>

#include "cases.h"
#include "channel.h"
#include "pair.h"

enum { MESSAGE_BYTES = 3000 };

// The alternate path leaves by the port that the peer has used so far.
static void load_alternate_path(struct endpoint *endpoint, const struct endpoint *peer) {
    struct ibv_qp_attr attributes = {
        .alt_ah_attr = {.dlid = endpoint->own.lid, .port_num = peer->options.port},
        .alt_port_num = peer->options.port,
        .alt_timeout = endpoint->options.timeout,
        .path_mig_state = IBV_MIG_REARM,
    };
    endpoint_modify(endpoint, attributes, IBV_QP_ALT_PATH | IBV_QP_PATH_MIG_STATE);
}

static void expect_path(const struct endpoint *endpoint, enum ibv_mig_state state, uint8_t port) {
    struct ibv_qp_attr attributes = endpoint_query(endpoint, IBV_QP_PATH_MIG_STATE | IBV_QP_PORT);
    expect_equal("the migration state", attributes.path_mig_state, state);
    expect_equal("the port", attributes.port_num, port);
}

void check_migration(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    struct ibv_qp_attr armed = {.path_mig_state = IBV_MIG_ARMED};
    expect_error("arming with no alternate path", ibv_modify_qp(pair.requester->qp, &armed, IBV_QP_PATH_MIG_STATE),
                 EINVAL);
    load_alternate_path(pair.requester, pair.responder);
    load_alternate_path(pair.responder, pair.requester);
    pair_exercise(&pair);
    expect_path(pair.requester, IBV_MIG_ARMED, 1);
    expect_path(pair.responder, IBV_MIG_ARMED, 2);

    begin_step("one end migrates, and the other follows");
    endpoint_modify(pair.requester, (struct ibv_qp_attr) {.path_mig_state = IBV_MIG_MIGRATED}, IBV_QP_PATH_MIG_STATE);
    expect_equal("the slid", pair_transfer(&pair, IBV_WR_SEND, MESSAGE_BYTES).slid, pair.responder->own.lid);
    await_async_event(IBV_EVENT_PATH_MIG, pair.responder->qp);
    expect_path(pair.requester, IBV_MIG_MIGRATED, 2);
    expect_path(pair.responder, IBV_MIG_MIGRATED, 1);
    pair_exercise(&pair);
    pair_destroy(&pair);
}

void check_lmc(void) {
    int lids = 1 << device.port.lmc;
    require(lids > 1, "the port has only one LID");
    for (int bits = 0; bits < lids; bits++) {
        begin_step("path bits %d", bits);
        struct endpoint_options near = DEFAULT_OPTIONS, far = DEFAULT_OPTIONS;
        near.path_bits = bits;
        far.path_bits = lids - 1 - bits;
        far.port = 2;
        struct pair pair = pair_join(endpoint_create(&near), endpoint_create(&far));
        struct ibv_wc received = pair_transfer(&pair, IBV_WR_SEND, MESSAGE_BYTES);
        expect_equal("the slid", received.slid, device.port.lid + bits);
        expect_equal("the dlid_path_bits", received.dlid_path_bits, far.path_bits);
        pair_exercise(&pair);
        pair_destroy(&pair);
    }
}

void check_adapters(void) {
    struct device first = device;
    device_open(1);
    struct device second = device;
    struct endpoint *responder = endpoint_create(&DEFAULT_OPTIONS);
    device = first;
    struct pair pair = pair_join(endpoint_create(&DEFAULT_OPTIONS), responder);
    deregister_memory(pair.far.mr);
    pair.far.mr = register_memory(second.pd, pair.far.bytes, PAIR_BYTES, ALL_RIGHTS);
    expect(ibv_get_device_guid(first.context->device) != ibv_get_device_guid(second.context->device),
           "the adapters share a GUID");
    pair_exercise(&pair);
    pair_destroy(&pair);
    device = second;
    device_close();
    device = first;
}
