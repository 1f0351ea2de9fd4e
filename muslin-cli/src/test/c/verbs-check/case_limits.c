// Asks for as much as the device advertises, and then for one more.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "pair.h"

enum { INLINE_BYTES = 1024, MESSAGE_PARTS = 4, FIRST_GROUP_LID = 0xC001 };

enum kind { PD, CQ, QP, SRQ, REGION, WINDOW, ADDRESS_HANDLE };

static struct ibv_cq *cq;
static struct ibv_srq *shared;

static struct ibv_qp *create_qp(enum ibv_qp_type type, struct ibv_qp_cap cap) {
    return ibv_create_qp(device.pd, &(struct ibv_qp_init_attr) {.send_cq = cq, .recv_cq = cq, .cap = cap, .qp_type = type});
}

static bool grants_qp(struct ibv_qp_cap cap) {
    struct ibv_qp *qp = create_qp(IBV_QPT_RC, cap);
    return qp && ibv_destroy_qp(qp) == 0;
}

static bool grants_srq(uint32_t depth, uint32_t entries) {
    struct ibv_srq *srq = ibv_create_srq(device.pd, &(struct ibv_srq_init_attr) {.attr = {depth, entries}});
    return srq && ibv_destroy_srq(srq) == 0;
}

static bool grants_cq(int entries) {
    struct ibv_cq *made = ibv_create_cq(device.context, entries, NULL, NULL, 0);
    return made && ibv_destroy_cq(made) == 0;
}

static void check_sizes(const struct ibv_device_attr *most, int beyond) {
    begin_step("queues of the largest size plus %d", beyond);
    uint32_t depth = most->max_qp_wr + beyond, entries = most->max_sge + beyond;
    expect_equal("send queue", grants_qp((struct ibv_qp_cap) {.max_send_wr = depth}), !beyond);
    expect_equal("receive queue", grants_qp((struct ibv_qp_cap) {.max_recv_wr = depth}), !beyond);
    expect_equal("gather entries", grants_qp((struct ibv_qp_cap) {.max_send_sge = entries}), !beyond);
    expect_equal("scatter entries", grants_qp((struct ibv_qp_cap) {.max_recv_sge = entries}), !beyond);
    expect_equal("inline data", grants_qp((struct ibv_qp_cap) {.max_inline_data = INLINE_BYTES + beyond}), !beyond);
    expect_equal("SRQ", grants_srq(most->max_srq_wr + beyond, 1), !beyond);
    expect_equal("SRQ entries", grants_srq(1, most->max_srq_sge + beyond), !beyond);
    expect_equal("CQ", grants_cq(most->max_cqe + beyond), !beyond);
}

static void *create_object(enum kind kind) {
    switch (kind) {
    case PD: return ibv_alloc_pd(device.context);
    case CQ: return ibv_create_cq(device.context, 1, NULL, NULL, 0);
    case QP:
        // A receive queue of its own would be a second mapping, and Linux allows a process 65,530.
        return ibv_create_qp(
            device.pd, &(struct ibv_qp_init_attr) {.send_cq = cq, .recv_cq = cq, .srq = shared, .qp_type = IBV_QPT_RC});
    case SRQ: return ibv_create_srq(device.pd, &(struct ibv_srq_init_attr) {.attr = {1, 1}});
    case REGION: return ibv_reg_mr(device.pd, &cq, 1, 0);
    case WINDOW: return ibv_alloc_mw(device.pd, IBV_MW_TYPE_1);
    case ADDRESS_HANDLE: return ibv_create_ah(device.pd, &(struct ibv_ah_attr) {.dlid = 1, .port_num = PORT_NUMBER});
    }
    abort();
}

static int destroy_object(enum kind kind, void *object) {
    switch (kind) {
    case PD: return ibv_dealloc_pd(object);
    case CQ: return ibv_destroy_cq(object);
    case QP: return ibv_destroy_qp(object);
    case SRQ: return ibv_destroy_srq(object);
    case REGION: return ibv_dereg_mr(object);
    case WINDOW: return ibv_dealloc_mw(object);
    case ADDRESS_HANDLE: return ibv_destroy_ah(object);
    }
    abort();
}

// The program has a protection domain, a CQ and an SRQ already.
static void check_counts(const struct ibv_device_attr *most) {
    const struct {
        const char *name;
        int room;
    } kinds[] = {{"PDs", most->max_pd - 1}, {"CQs", most->max_cq - 1}, {"QPs", most->max_qp}, {"SRQs", most->max_srq - 1},
                 {"regions", most->max_mr}, {"windows", most->max_mw}, {"address handles", most->max_ah}};
    for (int kind = 0; kind < (int) COUNT_OF(kinds); kind++) {
        begin_step("%d %s", kinds[kind].room, kinds[kind].name);
        extend_deadline(10 * DEADLINE_SECONDS);
        void **objects = calloc(kinds[kind].room + 1, sizeof *objects);
        int count = 0;
        while (count <= kinds[kind].room && (objects[count] = create_object(kind))) {
            count++;
        }
        expect_error("the refusal", errno, ENOMEM);
        expect_equal("the number granted", count, kinds[kind].room);
        while (count > 0) {
            require_success("destroying", destroy_object(kind, objects[--count]));
        }
        free(objects);
        say("%d %s", kinds[kind].room, kinds[kind].name);
    }
}

static int set_member(struct ibv_qp *qp, int group, bool member) {
    union ibv_gid gid = {.raw = {0xFF, 0x12, [14] = group >> 8, [15] = group}};
    return (member ? ibv_attach_mcast : ibv_detach_mcast)(qp, &gid, FIRST_GROUP_LID + group);
}

static void check_groups(const struct ibv_device_attr *most) {
    begin_step("multicast groups and their members");
    extend_deadline(10 * DEADLINE_SECONDS);
    int members = most->max_mcast_qp_attach, groups = most->max_mcast_grp;
    struct ibv_qp *qps[members + 1];
    for (int i = 0; i <= members; i++) {
        qps[i] = require_created("ibv_create_qp", create_qp(IBV_QPT_UD, (struct ibv_qp_cap) {0}));
        expect_error("a further member", set_member(qps[i], 0, true), i < members ? 0 : ENOMEM);
    }
    for (int group = 1; group <= groups; group++) {
        expect_error("a further group", set_member(qps[0], group, true), group < groups ? 0 : ENOMEM);
    }
    for (int group = 1; group < groups; group++) {
        require_success("ibv_detach_mcast", set_member(qps[0], group, false));
    }
    for (int i = 0; i <= members; i++) {
        require_success("ibv_detach_mcast", i < members ? set_member(qps[i], 0, false) : 0);
        require_success("ibv_destroy_qp", ibv_destroy_qp(qps[i]));
    }
}

// Each side names one buffer several times, which spares memory.
static void check_message(void) {
    begin_step("the largest message");
    extend_deadline(10 * DEADLINE_SECONDS);
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    size_t part = device.port.max_msg_sz / MESSAGE_PARTS;
    struct buffer source = buffer_create(part), target = buffer_create(part);
    for (size_t i = 0; i < part; i++) {
        source.bytes[i] = i % 251;
    }
    struct ibv_sge from[MESSAGE_PARTS + 1], to[MESSAGE_PARTS];
    for (int i = 0; i < MESSAGE_PARTS; i++) {
        from[i] = buffer_part(&source, 0, part);
        to[i] = buffer_part(&target, 0, part);
    }
    from[MESSAGE_PARTS] = buffer_part(&source, 0, 1);
    struct request request = make_request(IBV_WR_SEND, 1, from[0], NO_REMOTE_MEMORY);
    request.wr.sg_list = from;
    request.wr.num_sge = MESSAGE_PARTS;
    post_scattered_receive(pair.responder, 1, to, MESSAGE_PARTS);
    require_success("ibv_post_send", ibv_post_send(pair.requester->qp, &request.wr, &(struct ibv_send_wr *) {0}));
    await_sent(pair.requester, IBV_WR_SEND, 1);
    await_received(pair.responder, IBV_WR_SEND, 1, device.port.max_msg_sz);
    expect(memcmp(source.bytes, target.bytes, part) == 0, "the message is damaged");

    begin_step("one byte more");
    request.wr.num_sge++;
    require_success("ibv_post_send", ibv_post_send(pair.requester->qp, &request.wr, &(struct ibv_send_wr *) {0}));
    await_status(pair.requester, pair.requester->send_cq, 1, IBV_WC_LOC_LEN_ERR);
    pair_destroy(&pair);
    buffer_destroy(&source);
    buffer_destroy(&target);
}

void check_limits(void) {
    struct ibv_device_attr most;
    require_success("ibv_query_device", ibv_query_device(device.context, &most));
    cq = require_created("ibv_create_cq", ibv_create_cq(device.context, 1, NULL, NULL, 0));
    check_sizes(&most, 0);
    check_sizes(&most, 1);
    check_message();
    check_groups(&most);
    shared = require_created("ibv_create_srq", create_object(SRQ));
    check_counts(&most);
    require_success("ibv_destroy_srq", ibv_destroy_srq(shared));
    require_success("ibv_destroy_cq", ibv_destroy_cq(cq));
}
