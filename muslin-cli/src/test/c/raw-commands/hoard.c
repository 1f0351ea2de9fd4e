/* A program that leaks. Its rdma_cm events stay unread, too. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <rdma/rdma_user_cm.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common.h"

static struct ibv_pd *pd;
static struct ibv_cq *cq;

static bool take_pd(void) {
    return ibv_alloc_pd(pd->context);
}

static bool take_cq(void) {
    return ibv_create_cq(pd->context, 1, NULL, NULL, 0);
}

static bool take_qp(void) {
    return ibv_create_qp(pd, &(struct ibv_qp_init_attr){.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC});
}

static bool take_mr(void) {
    return ibv_reg_mr(pd, &pd, 1, 0);
}

static bool take_ah(void) {
    return ibv_create_ah(pd, &(struct ibv_ah_attr){.dlid = 1, .port_num = 1});
}

static bool take_channel(void) {
    return ibv_create_comp_channel(pd->context);
}

static bool take_device(void) {
    return open("/dev/infiniband/uverbs0", O_RDWR) >= 0;
}

static bool tell_cm(uint32_t command, const void *body, uint16_t bytes) {
    static int fd;
    fd = fd ? fd : open("/dev/infiniband/rdma_cm", O_RDWR);
    struct {
        struct rdma_ucm_cmd_hdr header;
        char body[256];
    } message = {.header = {command, bytes, sizeof(uint32_t)}};
    memcpy(message.body, body, bytes);
    return write(fd, &message, sizeof message.header + bytes) > 0;
}

static uint32_t latest_id;

static bool take_id(void) {
    struct rdma_ucm_create_id creation = {.uid = 1, .response = (uintptr_t)&latest_id, .ps = RDMA_PS_TCP};
    return tell_cm(RDMA_USER_CM_CMD_CREATE_ID, &creation, sizeof creation);
}

/* The first step of a connection gives its id a port. */
static bool take_port(void) {
    if (!take_id()) {
        return false;
    }
    struct rdma_ucm_resolve_ip resolution = {.dst_addr.sin6_family = AF_INET, .id = latest_id};
    return tell_cm(RDMA_USER_CM_CMD_RESOLVE_IP, &resolution, sizeof resolution);
}

static const struct {
    const char *name;
    bool (*take)(void);
} KINDS[] = {{"pd", take_pd}, {"cq", take_cq},     {"qp", take_qp},           {"mr", take_mr},         {"ah", take_ah},
             {"id", take_id}, {"port", take_port}, {"channel", take_channel}, {"device", take_device}, {NULL, NULL}};

void hoard(struct ibv_context *context, const char *kind) {
    pd = pd ? pd : ibv_alloc_pd(context);
    cq = cq ? cq : ibv_create_cq(context, 1, NULL, NULL, 0);
    CHECK(pd && cq);
    int chosen = 0, count = 0;
    while (strcmp(KINDS[chosen].name, kind) != 0) {
        CHECK(KINDS[++chosen].name);
    }
    while (KINDS[chosen].take()) {
        count++;
    }
    printf("%s: %s after %d\n", kind, strerrorname_np(errno), count);
    fflush(stdout);
}
