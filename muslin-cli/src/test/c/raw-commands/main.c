/* Misbehaves below libibverbs: malformed commands, and noise in its own rings. The fabric must answer with errors and
 * go on.
 *
 *     raw-commands [VICE | hoard KIND...]
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <rdma/ib_user_verbs.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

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

static void check_awkward_memory(struct ibv_context *context) {
    struct ibv_pd *pd = ibv_alloc_pd(context);
    struct ibv_mr *mr = register_buffer(pd);
    char *buffer = mr->addr;
    struct ibv_qp *qp = connect_to_itself(pd, ibv_create_cq(context, 16, NULL, NULL, 0));
    /* From here on the fabric cannot reach this memory by pid, as under Yama or seccomp. */
    prctl(PR_SET_DUMPABLE, 0);
    memset(buffer, 7, BUFFER_BYTES / 2);
    post_copy(qp, mr);
    CHECK(await_copy(qp) == IBV_WC_SUCCESS && memcmp(buffer, buffer + BUFFER_BYTES / 2, BUFFER_BYTES / 2) == 0);
    munmap(buffer + 65536, 4096);
    post_copy(qp, mr);
    CHECK(await_copy(qp) == IBV_WC_LOC_PROT_ERR);
}

int main(int argc, char **argv) {
    alarm(argc > 1 ? 600 : 60);
    struct ibv_device *device = ibv_get_device_list(NULL)[0];
    struct ibv_context *context = ibv_open_device(device);
    CHECK(context);
    if (argc == 2) {
        misbehave(context, argv[1]);
    } else if (argc > 2) {
        for (int i = 2; i < argc; i++) {
            hoard(context, argv[i]);
        }
        return pause();
    }
    check_errnos(context->cmd_fd);
    check_copied_descriptor(context->cmd_fd);
    send_random_commands(context->cmd_fd);
    scribble_on_rings(ibv_open_device(device));
    check_awkward_memory(ibv_open_device(device));
    return 0;
}
