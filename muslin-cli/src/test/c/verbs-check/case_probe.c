// Calls each verb once and prints its name with "ok" or its errno, for the compatibility page.
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>

#include "cases.h"
#include "pair.h"

// For verbs that return an error number or -1, and for those that return an object.
#define CALL(verb, ...) report(#verb, verb(__VA_ARGS__))
#define MAKE(verb, ...) made(#verb, verb(__VA_ARGS__))

enum { MULTICAST_LID = 0xc000, WORD = 8 };

static void report(const char *verb, int result) {
    say("%s\t%s", verb, result == 0 ? "ok" : strerrorname_np(result < 0 ? errno : result));
}

static void *made(const char *verb, void *object) {
    report(verb, object ? 0 : -1);
    return object;
}

static void probe_queries(struct ibv_context *context) {
    struct ibv_gid_entry gids[16];
    CALL(ibv_query_device, context, &(struct ibv_device_attr) {0});
    CALL(ibv_query_device_ex, context, NULL, &(struct ibv_device_attr_ex) {0});
    CALL(ibv_query_port, context, PORT_NUMBER, &(struct ibv_port_attr) {0});
    CALL(ibv_query_gid, context, PORT_NUMBER, 0, &gids[0].gid);
    CALL(ibv_query_gid_ex, context, PORT_NUMBER, 0, gids, 0);
    report("ibv_query_gid_table", ibv_query_gid_table(context, gids, COUNT_OF(gids), 0) > 0 ? 0 : -1);
    CALL(ibv_query_pkey, context, PORT_NUMBER, 0, &(__be16) {0});
    CALL(ibv_get_pkey_index, context, PORT_NUMBER, 0xffff);
    CALL(ibv_query_rt_values_ex, context, &(struct ibv_values_ex) {.comp_mask = IBV_VALUES_MASK_RAW_CLOCK});
}

static void probe_memory(struct ibv_context *context, const struct pair *pair) {
    struct ibv_pd *pd = MAKE(ibv_alloc_pd, context);
    struct ibv_mr *region = MAKE(ibv_reg_mr, pd, pair->far.bytes, PAIR_BYTES, ALL_RIGHTS);
    report("ibv_rereg_mr", ibv_rereg_mr(region, IBV_REREG_MR_CHANGE_ACCESS, NULL, NULL, 0, 0) ? -1 : 0);
    struct ibv_sge part = buffer_part(&pair->far, 0, WORD);
    CALL(ibv_advise_mr, pd, IBV_ADVISE_MR_ADVICE_PREFETCH, 0, &part, 1);
    CALL(ibv_dereg_mr, region);
    deregister_memory(MAKE(ibv_reg_mr_iova, pd, pair->far.bytes, PAIR_BYTES, 0, ALL_RIGHTS));
    MAKE(ibv_reg_dmabuf_mr, pd, 0, PAIR_BYTES, 0, -1, 0);
    MAKE(ibv_alloc_null_mr, pd);
    MAKE(ibv_alloc_dm, context, &(struct ibv_alloc_dm_attr) {.length = WORD});
    MAKE(ibv_alloc_td, context, &(struct ibv_td_init_attr) {0});
    MAKE(ibv_alloc_parent_domain, context, &(struct ibv_parent_domain_init_attr) {.pd = pd});
    MAKE(ibv_import_pd, context, pd->handle);
    CALL(ibv_dealloc_pd, pd);

    struct ibv_mw *window = MAKE(ibv_alloc_mw, device.pd, IBV_MW_TYPE_1);
    struct ibv_mw_bind empty = {.send_flags = IBV_SEND_SIGNALED, .bind_info = {.mr = pair->far.mr}};
    CALL(ibv_bind_mw, pair->responder->qp, window, &empty);
    await_sent(pair->responder, IBV_WR_BIND_MW, 0);
    CALL(ibv_dealloc_mw, window);
}

static void probe_completions(struct ibv_context *context) {
    struct ibv_comp_channel *channel = MAKE(ibv_create_comp_channel, context);
    struct ibv_cq *cq = MAKE(ibv_create_cq, context, 1, NULL, channel, 0);
    CALL(ibv_resize_cq, cq, 100);
    CALL(ibv_modify_cq, cq, &(struct ibv_modify_cq_attr) {.attr_mask = IBV_CQ_ATTR_MODERATE});
    CALL(ibv_req_notify_cq, cq, false);
    CALL(ibv_poll_cq, cq, 1, &(struct ibv_wc) {0});
    CALL(ibv_destroy_cq, cq);
    CALL(ibv_destroy_comp_channel, channel);
    ibv_destroy_cq(MAKE(ibv_create_cq_ex, context, &(struct ibv_cq_init_attr_ex) {.cqe = 1}));
}

static void probe_shared_receives(struct ibv_context *context) {
    struct ibv_srq_attr sizes = {.max_wr = 10, .max_sge = 1, .srq_limit = 1};
    struct ibv_srq *srq = MAKE(ibv_create_srq, device.pd, &(struct ibv_srq_init_attr) {.attr = sizes});
    CALL(ibv_modify_srq, srq, &sizes, IBV_SRQ_MAX_WR | IBV_SRQ_LIMIT);
    CALL(ibv_query_srq, srq, &sizes);
    CALL(ibv_post_srq_recv, srq, &(struct ibv_recv_wr) {0}, &(struct ibv_recv_wr *) {NULL});
    CALL(ibv_destroy_srq, srq);
    MAKE(ibv_open_xrcd, context, &(struct ibv_xrcd_init_attr) {.fd = -1});
}

static void probe_queue_pairs(struct ibv_context *context, struct ibv_cq *cq) {
    static const struct {
        const char *name;
        enum ibv_qp_type type;
    } TYPES[] = {{"ibv_create_qp: RC", IBV_QPT_RC},        {"ibv_create_qp: UC", IBV_QPT_UC},
                 {"ibv_create_qp: XRC", IBV_QPT_XRC_SEND}, {"ibv_create_qp: raw packet", IBV_QPT_RAW_PACKET},
                 {"ibv_create_qp: UD", IBV_QPT_UD}};
    struct ibv_qp_init_attr wanted = {.send_cq = cq, .recv_cq = cq, .cap = {1, 1, 1, 1, 0}};
    struct ibv_qp *qp = NULL;
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        require_success("ibv_destroy_qp", qp ? ibv_destroy_qp(qp) : 0);
        wanted.qp_type = TYPES[i].type;
        qp = made(TYPES[i].name, ibv_create_qp(device.pd, &wanted));
    }
    struct ibv_qp_attr attributes = {.qp_state = IBV_QPS_INIT, .port_num = PORT_NUMBER};
    union ibv_gid group = {.raw = {0xff, 0x12}};
    CALL(ibv_modify_qp, qp, &attributes, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY);
    CALL(ibv_query_qp, qp, &attributes, IBV_QP_STATE, &wanted);
    CALL(ibv_post_recv, qp, &(struct ibv_recv_wr) {0}, &(struct ibv_recv_wr *) {NULL});
    CALL(ibv_attach_mcast, qp, &group, MULTICAST_LID);
    CALL(ibv_detach_mcast, qp, &group, MULTICAST_LID);
    CALL(ibv_query_ece, qp, &(struct ibv_ece) {0});
    CALL(ibv_modify_qp_rate_limit, qp, &(struct ibv_qp_rate_limit_attr) {0});
    MAKE(ibv_create_flow, qp, &(struct ibv_flow_attr) {.size = sizeof(struct ibv_flow_attr), .port = PORT_NUMBER});
    CALL(ibv_destroy_qp, qp);
    MAKE(ibv_create_wq, context, &(struct ibv_wq_init_attr) {.pd = device.pd, .cq = cq});
    MAKE(ibv_create_counters, context, &(struct ibv_counters_init_attr) {0});

    struct ibv_ah_attr path = path_to(&device.address, false);
    struct ibv_ah *handle = MAKE(ibv_create_ah, device.pd, &path);
    CALL(ibv_destroy_ah, handle);
    struct ibv_wc received = {.slid = path.dlid};
    ibv_destroy_ah(MAKE(ibv_create_ah_from_wc, device.pd, &received, &(struct ibv_grh) {0}, PORT_NUMBER));
}

static void probe_sending(struct pair *pair) {
    for (enum ibv_wr_opcode opcode = IBV_WR_RDMA_WRITE; opcode <= IBV_WR_ATOMIC_FETCH_AND_ADD; opcode++) {
        struct request request = pair_prepare(pair, opcode, WORD);
        pair_post_receive(pair);
        post_one(pair->requester, request);
        enum ibv_wc_status status = await_completion(pair->requester->send_cq).status;
        say("ibv_post_send: %s\t%s", opcode_name(opcode), status == IBV_WC_SUCCESS ? "ok" : status_name(status));
    }
}

void check_probe(void) {
    struct ibv_context *context = MAKE(ibv_open_device, device.context->device);
    probe_queries(context);
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    probe_memory(context, &pair);
    probe_completions(context);
    probe_shared_receives(context);
    probe_queue_pairs(device.context, pair.requester->send_cq);
    probe_sending(&pair);
    pair_destroy(&pair);
    CALL(ibv_close_device, context);
}
