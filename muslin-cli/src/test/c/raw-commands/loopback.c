#include "common.h"

#include <sys/mman.h>

struct ibv_qp *connect_to_itself(struct ibv_pd *pd, struct ibv_cq *cq) {
    struct ibv_port_attr port;
    CHECK(ibv_query_port(pd->context, 1, &port) == 0);
    struct ibv_qp *qp = ibv_create_qp(
        pd, &(struct ibv_qp_init_attr){.send_cq = cq, .recv_cq = cq, .cap = {7, 7, 2, 2, 0}, .qp_type = IBV_QPT_RC});
    CHECK(qp);
    struct ibv_qp_attr set = {.qp_state = IBV_QPS_INIT, .port_num = 1, .qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
                              .path_mtu = IBV_MTU_4096, .dest_qp_num = qp->qp_num,
                              .ah_attr = {.dlid = port.lid, .port_num = 1}};
    CHECK(ibv_modify_qp(qp, &set, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS) == 0);
    set.qp_state = IBV_QPS_RTR;
    CHECK(ibv_modify_qp(qp, &set, IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                                      IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER) == 0);
    set.qp_state = IBV_QPS_RTS;
    CHECK(ibv_modify_qp(qp, &set, IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                                      IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC) == 0);
    return qp;
}

struct ibv_mr *register_buffer(struct ibv_pd *pd) {
    char *buffer = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct ibv_mr *mr = ibv_reg_mr(pd, buffer, BUFFER_BYTES, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
    CHECK(mr);
    return mr;
}

void post_copy(struct ibv_qp *qp, struct ibv_mr *mr) {
    struct ibv_sge from = {(uintptr_t)mr->addr, BUFFER_BYTES / 2, mr->lkey};
    struct ibv_send_wr *refused, request = {.sg_list = &from, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE,
                                            .send_flags = IBV_SEND_SIGNALED,
                                            .wr.rdma = {from.addr + from.length, mr->rkey}};
    CHECK(ibv_post_send(qp, &request, &refused) == 0);
}

enum ibv_wc_status await_copy(struct ibv_qp *qp) {
    struct ibv_wc done;
    while (ibv_poll_cq(qp->send_cq, 1, &done) == 0) {
    }
    return done.status;
}
