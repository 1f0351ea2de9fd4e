/* Makes the one mistake that its argument names, between two adapters of one host. Exits with 1 if anything fails. */
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { BYTES = 16384, QKEY = 0x1111, DEPTH = 16 };
enum { ALL = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC };

struct side {
    struct ibv_context *context;
    struct ibv_pd *pd;
    struct ibv_cq *cq;
    struct ibv_qp *qp;
    struct ibv_mr *mr;
    char *buffer;
    uint16_t lid;
};

static const char *mistake;
static struct side client, server;

static int makes(const char *name) { return strcmp(mistake, name) == 0; }

static int on(const struct side *side, const struct side *culprit, const char *name) {
    return side == culprit && makes(name);
}

static int uses_datagrams(void) { return strncmp(mistake, "ud-", 3) == 0; }

static void need(int holds) {
    if (!holds) {
        exit(1);
    }
}

static void open_side(struct side *side, struct ibv_device *device) {
    struct ibv_port_attr port;
    need((side->context = ibv_open_device(device)) && ibv_query_port(side->context, 1, &port) == 0);
    side->lid = port.lid;
    need((side->pd = ibv_alloc_pd(side->context)) != NULL);
    need((side->cq = ibv_create_cq(side->context, makes("small-cq") ? 1 : 2 * DEPTH, NULL, NULL, 0)) != NULL);
    int protection = makes("read-only-memory") ? PROT_READ : PROT_READ | PROT_WRITE;
    side->buffer = mmap(NULL, BYTES, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int access = on(side, &server, "region-rights")      ? IBV_ACCESS_LOCAL_WRITE
                 : on(side, &server, "no-local-write")   ? 0
                 : on(side, &server, "remote-write-only") ? IBV_ACCESS_REMOTE_WRITE
                                                         : ALL;
    struct ibv_pd *pd = on(side, &server, "other-domain") ? ibv_alloc_pd(side->context) : side->pd;
    need((side->mr = ibv_reg_mr(pd, side->buffer, BYTES, access)) != NULL);
    struct ibv_qp_init_attr wanted = {
        .send_cq = side->cq,
        .recv_cq = side->cq,
        .cap = {.max_send_wr = makes("deep-queue") ? 1000000 : DEPTH, .max_recv_wr = DEPTH, .max_send_sge = 1, .max_recv_sge = 1},
        .qp_type = uses_datagrams() ? IBV_QPT_UD : IBV_QPT_RC,
        .sq_sig_all = 1};
    need((side->qp = ibv_create_qp(side->pd, &wanted)) != NULL);
}

static void connect_side(struct side *side, const struct side *peer) {
    int ud = uses_datagrams();
    struct ibv_qp_attr a = {
        .qp_state = IBV_QPS_INIT,
        .port_num = makes("port-zero") ? 0 : 1,
        .pkey_index = on(side, &server, "pkey"),
        .qkey = QKEY,
        .qp_access_flags = on(side, &server, "qp-rights") ? 0 : ALL,
        .path_mtu = on(side, &server, "mtu") ? IBV_MTU_1024 : IBV_MTU_4096,
        .dest_qp_num = on(side, &client, "qpn") || on(side, &server, "peers-qpn") ? 0x7777 : peer->qp->qp_num,
        .sq_psn = 1000,
        .rq_psn = on(side, &server, "psn-behind") ? 10 : on(side, &server, "psn-ahead") ? 5000 : 1000,
        .max_rd_atomic = makes("no-reads") ? 0 : 1,
        .max_dest_rd_atomic = 1,
        .min_rnr_timer = 12,
        .timeout = 10,
        .retry_cnt = 2,
        .rnr_retry = makes("no-receive-ever") ? 7 : 2,
        .ah_attr = {.port_num = 1, .dlid = on(side, &client, "lid") || on(side, &server, "peers-lid") ? 999 : peer->lid}};
    if (on(side, &client, "global")) {
        a.ah_attr.is_global = 1;
        need(ibv_query_gid(peer->context, 1, 0, &a.ah_attr.grh.dgid) == 0);
    }
    need(makes("skips-init") ||
         !ibv_modify_qp(side->qp, &a, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | (ud ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS)));
    if (on(side, &server, "peer-in-init")) {
        return;
    }
    int path = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC;
    a.qp_state = IBV_QPS_RTR;
    need(!ibv_modify_qp(side->qp, &a, IBV_QP_STATE | (ud ? 0 : path | (makes("missing-attribute") ? 0 : IBV_QP_MIN_RNR_TIMER))));
    if (on(side, &client, "sends-in-rtr")) {
        return;
    }
    int retries = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC;
    a.qp_state = IBV_QPS_RTS;
    need(!ibv_modify_qp(side->qp, &a, IBV_QP_STATE | IBV_QP_SQ_PSN | (ud ? 0 : retries)));
}

static void post_receive(void) {
    uint32_t bytes = makes("short-receive") ? 100 : makes("ud-no-room-for-grh") ? 2048 : BYTES;
    struct ibv_sge entry = {(uintptr_t)server.buffer, bytes, server.mr->lkey};
    struct ibv_recv_wr request = {.sg_list = &entry, .num_sge = 1}, *bad;
    need(!ibv_post_recv(server.qp, &request, &bad));
}

static enum ibv_wr_opcode opcode(void) {
    if (uses_datagrams() || strstr(mistake, "receive") || makes("no-local-write")) {
        return IBV_WR_SEND;
    }
    return makes("no-reads") ? IBV_WR_RDMA_READ : IBV_WR_RDMA_WRITE;
}

static void post_send(void) {
    struct ibv_sge entry = {(uintptr_t)client.buffer, makes("ud-too-long") ? 5000 : 2048, makes("lkey") ? 0 : client.mr->lkey};
    struct ibv_send_wr request = {.wr_id = 7, .sg_list = &entry, .num_sge = 1, .opcode = opcode()}, *bad;
    uint64_t target = (uintptr_t)server.buffer + (makes("past-region") ? BYTES - entry.length + 8 : 0);
    uint32_t rkey = makes("own-key") ? client.mr->rkey : makes("swapped-key") ? __builtin_bswap32(server.mr->rkey) : server.mr->rkey;
    if (uses_datagrams()) {
        request.wr.ud.ah = ibv_create_ah(client.pd, &(struct ibv_ah_attr){.dlid = server.lid, .port_num = 1});
        request.wr.ud.remote_qpn = server.qp->qp_num;
        request.wr.ud.remote_qkey = makes("ud-qkey") ? 0x2222 : QKEY;
    } else {
        request.wr.rdma.remote_addr = makes("offset-as-address") ? 0 : target;
        request.wr.rdma.rkey = rkey;
    }
    need(!makes("deregistered") || !ibv_dereg_mr(server.mr));
    need(!makes("freed") || !munmap(client.buffer, BYTES));
    need(!makes("peer-destroyed") || !ibv_destroy_qp(server.qp));
    need(!ibv_post_send(client.qp, &request, &bad));
}

/* Only the two mistakes that end in silence are given up on soon. */
static void await(const struct side *side) {
    int patience_ms = makes("no-receive-ever") || makes("ud-qkey") || makes("small-cq") ? 500 : 60000;
    struct ibv_wc completion;
    for (int waited = 0; ibv_poll_cq(side->cq, 1, &completion) == 0; waited++) {
        need(waited < patience_ms);
        usleep(1000);
    }
    need(completion.status == IBV_WC_SUCCESS);
}

int main(int count, char **arguments) {
    struct ibv_device **devices = ibv_get_device_list(NULL);
    if (count != 2 || !devices || !devices[0] || !devices[1]) {
        return 2;
    }
    mistake = arguments[1];
    open_side(&client, devices[0]);
    open_side(&server, devices[1]);
    connect_side(&client, &server);
    connect_side(&server, &client);
    if (strncmp(mistake, "no-receive", 10) != 0) {
        post_receive();
    }
    int messages = makes("small-cq") ? DEPTH : 1;
    for (int i = 0; i < messages; i++) {
        post_send();
    }
    usleep(messages > 1 ? 200000 : 0);
    for (int i = 0; i < messages; i++) {
        await(&client);
    }
    if (opcode() == IBV_WR_SEND) {
        await(&server);
    }
    need(!makes("domain-in-use") || !ibv_dealloc_pd(client.pd));
    return 0;
}
