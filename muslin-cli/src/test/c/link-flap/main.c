/*
 * Takes the link of the host's second adapter down for the given time, under checked writes from its first, and prints
 * what a program sees of that. The QP's retry budget is 8 time-outs of 67 ms.
 */
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WRITES = 8, BYTES = 65536, ACCESS = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE };

struct side {
    struct ibv_context *context;
    struct ibv_qp *qp;
    struct ibv_mr *mr;
    uint16_t lid;
    char buffer[WRITES * BYTES];
};

static struct side client, server;

static void need(int holds, const char *what) {
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static void open_side(struct side *side, struct ibv_device *device) {
    struct ibv_port_attr port;
    need((side->context = ibv_open_device(device)) && !ibv_query_port(side->context, 1, &port), "open");
    side->lid = port.lid;
    struct ibv_pd *pd = ibv_alloc_pd(side->context);
    struct ibv_cq *cq = ibv_create_cq(side->context, WRITES, NULL, NULL, 0);
    struct ibv_qp_init_attr wanted = {
        .send_cq = cq, .recv_cq = cq, .cap = {WRITES, 1, 1, 1, 0}, .qp_type = IBV_QPT_RC, .sq_sig_all = 1};
    need((side->mr = ibv_reg_mr(pd, side->buffer, sizeof side->buffer, ACCESS)) && (side->qp = ibv_create_qp(pd, &wanted)), "create");
}

static void connect_side(struct side *side, const struct side *peer) {
    static const int masks[] = {
        IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
        IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
        IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC};
    struct ibv_qp_attr a = {.port_num = 1, .qp_access_flags = ACCESS, .path_mtu = IBV_MTU_4096, .dest_qp_num = peer->qp->qp_num,
                            .timeout = 14, .retry_cnt = 7, .ah_attr = {.port_num = 1, .dlid = peer->lid}};
    for (int step = 0; step < 3; step++) {
        a.qp_state = IBV_QPS_INIT + step;
        need(!ibv_modify_qp(side->qp, &a, IBV_QP_STATE | masks[step]), "modify");
    }
}

static void print_event(void) {
    struct ibv_async_event event;
    need(!ibv_get_async_event(server.context, &event), "event");
    printf("%s\n", ibv_event_type_str(event.event_type));
    ibv_ack_async_event(&event);
}

int main(int count, char **arguments) {
    struct ibv_device **devices = ibv_get_device_list(NULL);
    need(count == 2 && devices && devices[0] && devices[1], "two adapters and a time");
    open_side(&client, devices[0]);
    open_side(&server, devices[1]);
    connect_side(&client, &server);
    connect_side(&server, &client);
    for (size_t i = 0; i < sizeof client.buffer; i++) {
        client.buffer[i] = (char)(i * 7 + i / 251);
    }
    /* The fault command runs on beside us, so that its own start and end cost none of the flap. */
    char command[200];
    snprintf(command, sizeof command, "muslin fault link-down node1/%s --for %s >/dev/null &", ibv_get_device_name(devices[1]), arguments[1]);
    need(system(command) == 0, "fault");
    print_event();
    for (size_t at = 0; at < sizeof client.buffer; at += BYTES) {
        struct ibv_sge entry = {(uintptr_t)client.buffer + at, BYTES, client.mr->lkey};
        struct ibv_send_wr request = {.sg_list = &entry, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE,
                                      .wr.rdma = {(uintptr_t)server.buffer + at, server.mr->rkey}}, *bad;
        need(!ibv_post_send(client.qp, &request, &bad), "post");
    }
    printf("statuses");
    for (int done = 0; done < WRITES; usleep(100)) {
        struct ibv_wc completion;
        if (ibv_poll_cq(client.qp->send_cq, 1, &completion) == 1) {
            printf(" %d", completion.status);
            done++;
        }
    }
    printf("\n");
    print_event();
    struct ibv_qp_attr now;
    need(!ibv_query_qp(client.qp, &now, IBV_QP_STATE, &(struct ibv_qp_init_attr){0}), "query");
    printf("%s, data %s\n", now.qp_state == IBV_QPS_ERR ? "Error" : "RTS",
           memcmp(client.buffer, server.buffer, sizeof client.buffer) ? "missing" : "intact");
    return 0;
}
