/* Commands that librdmacm would never write. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <rdma/rdma_user_cm.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOM = 512 };

static int error_of(int fd, uint32_t command, const void *body, uint16_t in, uint16_t out) {
    struct {
        struct rdma_ucm_cmd_hdr header;
        char body[ROOM];
    } message = {{command, in, out}, {0}};
    memcpy(message.body, body, in);
    return write(fd, &message, sizeof message.header + in) < 0 ? errno : 0;
}

#define ERROR_OF(fd, command, body, out) error_of(fd, RDMA_USER_CM_CMD_##command, &(body), sizeof(body), out)

/* Small numbers and a live id get further than noise would. No word can make an address that is mapped. */
static void write_nonsense(int fd, uint32_t id) {
    for (int round = 0; round < 5000; round++) {
        uint32_t words[ROOM / 4];
        for (size_t i = 0; i < ROOM / 4; i++) {
            words[i] = rand() % 2 ? id : (uint32_t)rand() % 12;
        }
        uint32_t command = RDMA_USER_CM_CMD_BIND_IP + rand() % 24;
        assert(error_of(fd, command, words, rand() % 4 ? ROOM : rand() % ROOM, rand() % ROOM) != EIO);
    }
}

void check_raw_commands(void) {
    int fd = open("/dev/infiniband/rdma_cm", O_RDWR | O_NONBLOCK);
    int other = open("/dev/infiniband/rdma_cm", O_RDWR);
    uint32_t id;
    struct rdma_ucm_create_id create = {.uid = 1, .response = 8, .ps = RDMA_PS_TCP};
    assert(ERROR_OF(fd, CREATE_ID, create, sizeof id) == EFAULT);
    create.response = (uintptr_t)&id;
    assert(ERROR_OF(fd, CREATE_ID, create, 0) == ENOSPC);
    assert(ERROR_OF(fd, CREATE_ID, create, sizeof id) == 0);
    create.ps = 5;
    assert(ERROR_OF(fd, CREATE_ID, create, sizeof id) == EINVAL);
    assert(ERROR_OF(fd, GET_OPTION, create, 0) == ENOSYS);
    assert(error_of(fd, 99, &create, sizeof create, 0) == EINVAL);
    assert(write(fd, "abc", 3) < 0 && errno == EINVAL);
    assert(write(fd, &(struct rdma_ucm_cmd_hdr){.in = 1}, 8) < 0 && errno == EINVAL);

    struct rdma_ucm_listen listen = {.id = id + 1};
    assert(ERROR_OF(fd, LISTEN, listen, 0) == ENOENT);
    listen.id = id;
    assert(ERROR_OF(other, LISTEN, listen, 0) == EINVAL);
    assert(ERROR_OF(fd, DISCONNECT, listen, 0) == EINVAL);
    struct rdma_ucm_set_option option = {.id = id, .optname = 9};
    assert(ERROR_OF(fd, SET_OPTION, option, 0) == ENOSYS);

    write_nonsense(fd, id);
    create.ps = RDMA_PS_UDP;
    assert(ERROR_OF(fd, CREATE_ID, create, sizeof id) == 0);
}
