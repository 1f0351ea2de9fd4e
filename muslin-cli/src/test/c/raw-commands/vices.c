/* What a broken program does to itself, and must not do to others. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../../../../shim/protocol.h"
#include "common.h"

enum { RING_BYTES = 5 * 4096, ROUNDS = 200 };

void scribble_on_rings(struct ibv_context *context) {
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
    CHECK(munmap(rings, RING_BYTES) == 0 && ibv_dealloc_pd(pd) == 0);
}

static struct mailbox *find_mailbox(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512];
    do {
        CHECK(fgets(line, sizeof line, maps));
    } while (!strstr(line, "muslin-mailbox"));
    fclose(maps);
    return (struct mailbox *)strtoull(line, NULL, 16);
}

static uint64_t noise_or_below(int bound) {
    return rand() % 4 ? (uint64_t)(rand() % bound) : (uint64_t)mrand48() << 32 ^ mrand48();
}

/* Other programs keep the fabric awake. Every other call is plausible, so that it gets beyond the first check. */
static void scribble_on_mailbox(struct ibv_context *context) {
    static uint32_t arguments[1024];
    struct mailbox *box = find_mailbox();
    (void)context;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) {
            arguments[i] = noise_or_below(40);
        }
        for (size_t i = 0; i < (round % 16 ? offsetof(struct mailbox, bells) : sizeof *box) / sizeof(uint32_t); i++) {
            ((volatile uint32_t *)box)[i] = noise_or_below(8);
        }
        if (round % 2) {
            box->operation = rand() % (OP_UNMAPPED + 1);
            box->fd = noise_or_below(1000);
            box->address = (uintptr_t)arguments;
            box->length = noise_or_below(500);
            box->flags = noise_or_below(40);
            __atomic_store_n(&box->asked, rand(), __ATOMIC_SEQ_CST);
        }
        usleep(200);
    }
}

/* Takes away one half or the other, before the copy or in the middle of it. */
static void unmap_registered_memory(struct ibv_context *context) {
    struct ibv_pd *pd = ibv_alloc_pd(context);
    struct ibv_cq *cq = ibv_create_cq(context, 16, NULL, NULL, 0);
    for (int round = 0; round < 16; round++) {
        struct ibv_qp *qp = connect_to_itself(pd, cq);
        struct ibv_mr *mr = register_buffer(pd);
        char *buffer = mr->addr;
        if (round % 4 < 2) {
            post_copy(qp, mr);
        }
        munmap(buffer + round % 2 * BUFFER_BYTES / 2, BUFFER_BYTES / 2);
        post_copy(qp, mr);
        if (round % 4 < 2) {
            await_copy(qp);
        }
        /* A real adapter has pinned the pages, so the copy may succeed. */
        await_copy(qp);
        CHECK(ibv_destroy_qp(qp) == 0 && ibv_dereg_mr(mr) == 0);
        munmap(buffer + !(round % 2) * BUFFER_BYTES / 2, BUFFER_BYTES / 2);
    }
    CHECK(ibv_destroy_cq(cq) == 0 && ibv_dealloc_pd(pd) == 0);
}

/* Leaves notifications, completions and the events of overrun queues unread. */
static void ignore_events(struct ibv_context *context) {
    static struct ibv_comp_channel *channel;
    static struct ibv_mr *mr;
    channel = channel ? channel : ibv_create_comp_channel(context);
    mr = mr ? mr : register_buffer(ibv_alloc_pd(context));
    struct ibv_cq *cq = ibv_create_cq(context, 1, NULL, channel, 0);
    struct ibv_qp *qp = connect_to_itself(mr->pd, cq);
    for (int round = 0; round < ROUNDS; round++) {
        CHECK(ibv_req_notify_cq(cq, 0) == 0);
        post_copy(qp, mr);
        CHECK(await_copy(qp) == IBV_WC_SUCCESS);
    }
    for (int beyond = 0; beyond < 4; beyond++) {
        post_copy(qp, mr);
    }
}

void misbehave(struct ibv_context *context, const char *vice) {
    void (*indulge)(struct ibv_context *) = !strcmp(vice, "rings")     ? scribble_on_rings
                                            : !strcmp(vice, "mailbox") ? scribble_on_mailbox
                                            : !strcmp(vice, "unmap")   ? unmap_registered_memory
                                            : !strcmp(vice, "deaf")    ? ignore_events
                                                                       : NULL;
    CHECK(indulge);
    indulge(context);
    puts("misbehaving");
    fflush(stdout);
    for (;;) {
        indulge(context);
    }
}
