/* Misbehaves below libibverbs: malformed commands, and noise in its own rings. The fabric must answer with errors and
 * go on. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <rdma/ib_user_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "line %d: %s (errno %d)\n", __LINE__, #condition, errno);                                  \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

enum { BUFFER_BYTES = 1 << 20, RING_BYTES = 5 * 4096 };

static int alloc_pd_error(int fd, uint32_t command, uint16_t in_words, uint16_t out_words, void *reply) {
    struct {
        struct ib_uverbs_cmd_hdr header;
        uint64_t response;
    } message = {{command, in_words, out_words}, (uintptr_t)reply};
    return write(fd, &message, sizeof message) < 0 ? errno : 0;
}

static void check_errnos(int fd) {
    uint32_t handle;
    void *read_only = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_ALLOC_PD, 4, 1, &handle) == 0);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_ALLOC_PD, 5, 1, &handle) == EINVAL);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_ALLOC_PD, 4, 0, &handle) == ENOSPC);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_ALLOC_PD, 4, 1, (void *)8) == EFAULT);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_ALLOC_PD, 4, 1, read_only) == EFAULT);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_OPEN_XRCD, 4, 1, &handle) == EOPNOTSUPP);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_REG_MR, 4, 3, &handle) == ENOSPC);
    CHECK(write(fd, "abc", 3) < 0 && errno == EINVAL);
    CHECK(ftruncate(fd, 0) < 0);
}

static void check_copied_descriptor(int fd) {
    uint32_t handle;
    struct stat status;
    int copy = dup(fd);
    CHECK(fstat(copy, &status) == 0 && S_ISCHR(status.st_mode));
    CHECK(alloc_pd_error(copy, IB_USER_VERBS_CMD_ALLOC_PD, 4, 1, &handle) == 0);
    close(copy);
    CHECK(open("/dev/null", O_WRONLY) == copy && write(copy, "abc", 3) == 3);
    if (fork() == 0) {
        close(fd);
        _exit(0);
    }
    wait(NULL);
    CHECK(alloc_pd_error(fd, IB_USER_VERBS_CMD_ALLOC_PD, 4, 1, &handle) == 0);
}

/* Small numbers are often valid handles, states and sizes, so these commands get further than pure noise would. */
static void send_random_commands(int fd) {
    static uint64_t reply[128];
    for (int round = 0; round < 20000; round++) {
        uint32_t words[40];
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            words[i] = rand() % 2 ? 0 : rand() % 2 ? rand() % 8 << 8 * (rand() % 2) : rand();
        }
        struct ib_uverbs_cmd_hdr header = {rand() % 42, 4 + rand() % 36, rand() % 128};
        memcpy(words, &header, sizeof header);
        memcpy(words + 2, &(uint64_t){(uintptr_t)reply}, sizeof(uint64_t));
        CHECK(write(fd, words, header.in_words * 4) > 0 || errno != EIO);
    }
}

static struct ibv_qp *connect_to_itself(struct ibv_pd *pd, struct ibv_cq *cq) {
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

/* Writes the first half of the region to the second, and returns the completion's status. */
static enum ibv_wc_status copy_half(struct ibv_qp *qp, struct ibv_mr *mr) {
    struct ibv_sge from = {(uintptr_t)mr->addr, BUFFER_BYTES / 2, mr->lkey};
    struct ibv_send_wr *refused, request = {.sg_list = &from, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE,
                                            .send_flags = IBV_SEND_SIGNALED,
                                            .wr.rdma = {from.addr + from.length, mr->rkey}};
    struct ibv_wc done;
    CHECK(ibv_post_send(qp, &request, &refused) == 0);
    while (ibv_poll_cq(qp->send_cq, 1, &done) == 0) {
    }
    return done.status;
}

static void check_awkward_memory(struct ibv_context *context) {
    char *buffer = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct ibv_pd *pd = ibv_alloc_pd(context);
    struct ibv_mr *mr = ibv_reg_mr(pd, buffer, BUFFER_BYTES, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
    struct ibv_qp *qp = connect_to_itself(pd, ibv_create_cq(context, 16, NULL, NULL, 0));
    /* From here on the fabric cannot reach this memory by pid, as under Yama or seccomp. */
    prctl(PR_SET_DUMPABLE, 0);
    memset(buffer, 7, BUFFER_BYTES / 2);
    CHECK(copy_half(qp, mr) == IBV_WC_SUCCESS && memcmp(buffer, buffer + BUFFER_BYTES / 2, BUFFER_BYTES / 2) == 0);
    munmap(buffer + 65536, 4096);
    CHECK(copy_half(qp, mr) == IBV_WC_LOC_PROT_ERR);
}

static void scribble_on_rings(struct ibv_context *context) {
    struct ibv_pd *pd = ibv_alloc_pd(context);
    uint32_t *rings = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, context->cmd_fd, 0);
    for (int round = 0; round < 200; round++) {
        struct ibv_cq *cq = ibv_create_cq(context, 16, NULL, NULL, 0);
        struct ibv_qp *qp = connect_to_itself(pd, cq);
        for (size_t i = 0; i < RING_BYTES / sizeof *rings; i++) {
            rings[i] = rand() % 2 ? rand() % 4 : rand() * 2;
        }
        /* Only the doorbell: the provider itself would trust the noise. */
        struct ibv_send_wr *refused;
        CHECK(ibv_post_send(qp, &(struct ibv_send_wr){.num_sge = 3, .sg_list = (struct ibv_sge[3]){{0}}}, &refused));
        CHECK(ibv_destroy_qp(qp) == 0 && ibv_destroy_cq(cq) == 0);
    }
}

int main(void) {
    alarm(60);
    struct ibv_device *device = ibv_get_device_list(NULL)[0];
    struct ibv_context *context = ibv_open_device(device);
    CHECK(context);
    check_errnos(context->cmd_fd);
    check_copied_descriptor(context->cmd_fd);
    send_random_commands(context->cmd_fd);
    scribble_on_rings(ibv_open_device(device));
    check_awkward_memory(ibv_open_device(device));
    return 0;
}
