/* Checks the umad interface through libibumad, on a host with two ports. Usage: umad-check CASE */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(holds)                                                                                                   \
    do {                                                                                                               \
        if (!(holds)) {                                                                                                \
            printf("line %d: %s (errno %d)\n", __LINE__, #holds, errno);                                               \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

enum { CLASS = 0x31, OUI = 0x123456, HEADERS = 40, ROOM = 256 - HEADERS, LONGEST = 300000, PATIENCE_MS = 20000 };
enum { FIRST = 2, LAST = 4, DATA = 1, ACK = 2, GET_AND_SET = 1 << UMAD_METHOD_GET | 1 << UMAD_METHOD_SET };

struct agent {
    int fd;
    uint32_t id;
    int lid;
};

static struct ib_user_mad *buffer;
static struct umad_vendor_packet *mad;

static int open_port(int port) {
    int fd = umad_open_port(NULL, port);
    CHECK(fd >= 0);
    return fd;
}

static struct agent enrol(int port, uint32_t oui, uint64_t methods, uint32_t flags) {
    umad_port_t about;
    CHECK(umad_get_port(NULL, port, &about) == 0);
    struct agent agent = {open_port(port), 0, about.base_lid};
    umad_release_port(&about);
    struct umad_reg_attr wish = {CLASS, 1, flags, {methods, 0}, oui, 1};
    CHECK(umad_register2(agent.fd, &wish, &agent.id) == 0);
    mad = umad_get_mad(buffer);
    return agent;
}

static uint8_t *data(void) {
    return (uint8_t *)mad + HEADERS;
}

static void prepare(struct agent to, uint32_t oui, int method, uint64_t transaction) {
    memset(buffer, 0, umad_size() + 256);
    mad->mad_hdr = (struct umad_hdr){1, CLASS, 1, method, .tid = htobe64(transaction)};
    memcpy(mad->oui, (uint8_t[]){oui >> 16, oui >> 8, oui}, 3);
    umad_set_addr(buffer, to.lid, 1, 0, UMAD_QKEY);
}

static void fill(int bytes) {
    mad->rmpp_hdr.rmpp_rtime_flags = UMAD_RMPP_FLAG_ACTIVE;
    for (int i = 0; i < bytes; i++) {
        data()[i] = i * 7 + i / 251;
    }
}

static int receive(struct agent agent, int room) {
    CHECK(umad_recv(agent.fd, buffer, &room, PATIENCE_MS) == (int)agent.id);
    return room;
}

static void receive_long(struct agent agent, int bytes) {
    int length = 256;
    memset(buffer, 0, umad_size() + HEADERS + bytes);
    CHECK(umad_recv(agent.fd, buffer, &length, PATIENCE_MS) == -ENOSPC && length == HEADERS + bytes);
    CHECK(mad->mad_hdr.mgmt_class == CLASS && data()[1] == 7);
    CHECK(read(agent.fd, buffer, 200) < 0 && errno == EINVAL);
    CHECK(receive(agent, length) == HEADERS + bytes && umad_status(buffer) == 0);
    for (int i = 0; i < bytes; i++) {
        CHECK(data()[i] == (uint8_t)(i * 7 + i / 251));
    }
}

static int refusal(int fd, struct umad_reg_attr wish) {
    return umad_register2(fd, &wish, &(uint32_t){0});
}

static void registration(void) {
    struct agent first = enrol(1, OUI, GET_AND_SET, 0);
    int fd = open_port(1);
    struct umad_reg_attr same = {CLASS, 1, 0, {1 << UMAD_METHOD_SET, 0}, OUI, 0};
    CHECK(refusal(fd, same) == EINVAL);
    CHECK(refusal(fd, (struct umad_reg_attr){0x50, 1, 0, {0, 0}, 0, 0}) == EINVAL);
    CHECK(refusal(fd, (struct umad_reg_attr){UMAD_CLASS_PERF_MGMT, 1, 0, {0, 0}, 0, 1}) == EINVAL);
    CHECK(refusal(fd, (struct umad_reg_attr){UMAD_CLASS_SUBN_ADM, 2, 0, {0, 0}, 0, 2}) == EINVAL);
    CHECK(refusal(fd, (struct umad_reg_attr){CLASS, 1, UMAD_USER_RMPP << 1, {0, 0}, OUI, 0}) == EINVAL);
    CHECK(umad_register_oui(fd, CLASS, 0, (uint8_t[]){0, 0, 0}, NULL) < 0);
    CHECK(umad_unregister(first.fd, first.id) == 0 && umad_unregister(first.fd, first.id) < 0);
    CHECK(refusal(fd, same) == 0);
    for (int id = 1; id < 32; id++) {
        CHECK(umad_register(fd, UMAD_CLASS_PERF_MGMT, 1, 0, NULL) == id);
    }
    CHECK(refusal(fd, (struct umad_reg_attr){UMAD_CLASS_PERF_MGMT, 1, 0, {0, 0}, 0, 0}) == ENOMEM);
}

static void vendors(void) {
    struct agent client = enrol(1, OUI, 0, 0);
    struct agent servers[] = {enrol(2, OUI, 1 << UMAD_METHOD_GET, 0), {open_port(2), 0, 0}};
    long methods[16 / sizeof(long)] = {1 << UMAD_METHOD_GET};
    CHECK(umad_register_oui(servers[1].fd, CLASS, 0, (uint8_t[]){0x12, 0x34, 0x57}, methods) == 0);
    for (int i = 0; i < 2; i++) {
        prepare(servers[0], OUI + i, UMAD_METHOD_GET, i);
        CHECK(umad_send(client.fd, client.id, buffer, 256, 0, 0) == 0);
        CHECK(receive(servers[i], 256) == 256 && be16toh(buffer->addr.lid) == client.lid);
        CHECK(umad_poll(servers[1 - i].fd, 0) == -ETIMEDOUT);
    }
    prepare(servers[0], OUI, UMAD_METHOD_SET, 3);
    CHECK(umad_send(client.fd, client.id, buffer, 256, PATIENCE_MS, 0) == 0);
    CHECK(receive(client, 256) == 256 && be16toh(mad->mad_hdr.status) == UMAD_STATUS_ATTR_NOT_SUPPORTED);
}

static void timeouts(void) {
    struct agent client = enrol(1, OUI, 0, 0), server = enrol(2, OUI, GET_AND_SET, 0);
    prepare(server, OUI, UMAD_METHOD_GET, 9);
    CHECK(umad_send(client.fd, client.id, buffer, 257, 0, 0) < 0 && errno == EINVAL);
    CHECK(umad_send(client.fd, client.id, buffer, 256, 20, 2) == 0);
    CHECK(receive(client, 256) == 24 && umad_status(buffer) == ETIMEDOUT && (uint32_t)be64toh(mad->mad_hdr.tid) == 9);
    for (int tries = 0; tries < 3; tries++) {
        CHECK(receive(server, 256) == 256);
    }
    CHECK(read(server.fd, buffer, umad_size() + 256) < 0 && errno == EAGAIN);
    prepare(server, OUI, UMAD_METHOD_GET, 10);
    CHECK(umad_send(client.fd, client.id, buffer, 256, PATIENCE_MS, 0) == 0);
    CHECK(umad_send(client.fd, client.id, buffer, 256, PATIENCE_MS, 0) < 0 && errno == EINVAL);
}

static void kernel_rmpp(void) {
    struct agent client = enrol(1, OUI, 0, 0), server = enrol(2, OUI, GET_AND_SET, 0);
    prepare(server, OUI, UMAD_METHOD_GET, 1);
    fill(1000);
    CHECK(umad_send(client.fd, client.id, buffer, HEADERS + 1000, PATIENCE_MS, 0) == 0);
    receive_long(server, 1000);
    prepare(client, OUI, UMAD_METHOD_GET_RESP, be64toh(mad->mad_hdr.tid));
    fill(LONGEST);
    CHECK(umad_send(server.fd, server.id, buffer, HEADERS + LONGEST, 0, 0) == 0);
    receive_long(client, LONGEST);
}

/* The program sees the kernel's segments, and sets their pace with its own ACKs. */
static void user_rmpp(void) {
    struct agent client = enrol(1, OUI, 0, UMAD_USER_RMPP), server = enrol(2, OUI, GET_AND_SET, 0);
    prepare(server, OUI, UMAD_METHOD_GET, 1);
    CHECK(umad_send(client.fd, client.id, buffer, 256, PATIENCE_MS, 0) == 0);
    receive(server, 256);
    uint64_t transaction = be64toh(mad->mad_hdr.tid);
    prepare(client, OUI, UMAD_METHOD_GET_RESP, transaction);
    fill(2 * ROOM + 10);
    CHECK(umad_send(server.fd, server.id, buffer, HEADERS + 2 * ROOM + 10, 0, 0) == 0);
    const int flags[] = {1 | FIRST, 1, 1 | LAST}, lengths[] = {2 * ROOM + 10 + 3 * 4, 0, 10 + 4};
    for (unsigned n = 1; n <= 3; n++) {
        CHECK(receive(client, 256) == 256 && umad_poll(client.fd, 10) == -ETIMEDOUT);
        struct umad_rmpp_hdr got = mad->rmpp_hdr;
        CHECK(got.rmpp_version == 1 && got.rmpp_type == DATA && (got.rmpp_rtime_flags & 7) == flags[n - 1]);
        CHECK(be32toh(got.seg_num) == n && (int)be32toh(got.paylen_newwin) == lengths[n - 1]);
        prepare(server, OUI, UMAD_METHOD_GET, transaction);
        mad->rmpp_hdr = (struct umad_rmpp_hdr){1, ACK, UMAD_RMPP_FLAG_ACTIVE, 0, htobe32(n), htobe32(n + 1)};
        CHECK(umad_send(client.fd, client.id, buffer, 256, 0, 0) == 0);
    }
    CHECK(umad_poll(server.fd, 10) == -ETIMEDOUT);
}

/* All use one transaction id, and each gets its own answer. */
static void descriptors(void) {
    enum { COUNT = 400 };
    struct agent clients[COUNT], server = enrol(2, OUI, GET_AND_SET, 0);
    for (int i = 0; i < COUNT; i++) {
        clients[i] = enrol(1, OUI, 0, 0);
        prepare(server, OUI, UMAD_METHOD_GET, 1);
        memcpy(data(), &i, sizeof i);
        CHECK(umad_send(clients[i].fd, clients[i].id, buffer, 256, PATIENCE_MS, 0) == 0);
    }
    for (int i = 0; i < COUNT; i++) {
        receive(server, 256);
        mad->mad_hdr.method = UMAD_METHOD_GET_RESP;
        umad_set_addr(buffer, clients[0].lid, 1, 0, UMAD_QKEY);
        CHECK(umad_send(server.fd, server.id, buffer, 256, 0, 0) == 0);
    }
    for (int i = COUNT - 1; i >= 0; i--) {
        CHECK(receive(clients[i], 256) == 256 && memcmp(data(), &i, sizeof i) == 0);
    }
}

/* Far more than a socket holds, with long messages among them. Two round trips let each of those finish first. */
static void backlog(void) {
    enum { COUNT = 1000, LONG_EVERY = 100, LONG = 300 };
    struct agent client = enrol(1, OUI, 0, 0), server = enrol(2, OUI, GET_AND_SET, 0);
    for (uint32_t i = 1; i <= COUNT; i++) {
        prepare(server, OUI, UMAD_METHOD_SET, i);
        if (i % LONG_EVERY == 0) {
            fill(LONG);
        }
        CHECK(umad_send(client.fd, client.id, buffer, i % LONG_EVERY ? 256 : HEADERS + LONG, 0, 0) == 0);
        for (int trip = 0; i % LONG_EVERY == 0 && trip < 2; trip++) {
            prepare(server, OUI + 1, UMAD_METHOD_GET, trip);
            CHECK(umad_send(client.fd, client.id, buffer, 256, PATIENCE_MS, 0) == 0 && receive(client, 256) == 256);
        }
    }
    for (uint32_t i = 1; i <= COUNT; i++) {
        CHECK(read(server.fd, buffer, 100) < 0 && errno == EINVAL);
        i % LONG_EVERY ? (void)receive(server, 256) : receive_long(server, LONG);
        CHECK((uint32_t)be64toh(mad->mad_hdr.tid) == i);
    }
    CHECK(umad_poll(server.fd, 0) == -ETIMEDOUT);
}

/* A program that never asks for P_Key indexes has the shorter header, and here a blocking descriptor. */
static void old_header(void) {
    enum { OLD = 56 };
    struct agent server = enrol(2, OUI, 0, 0);
    int fd = open("/dev/infiniband/umad0", O_RDWR);
    CHECK(umad_register_oui(fd, CLASS, 0, (uint8_t[]){0x12, 0x34, 0x56}, NULL) == 0);
    prepare(server, OUI, UMAD_METHOD_GET, 5);
    buffer->timeout_ms = PATIENCE_MS;
    struct umad_hdr *header = memmove((char *)buffer + OLD, mad, 256);
    CHECK(write(fd, buffer, OLD + 256) == OLD + 256);
    CHECK(read(fd, buffer, OLD + 256) == OLD + 256 && buffer->length == OLD + 256);
    CHECK(header->method == UMAD_METHOD_GET_RESP && (uint32_t)be64toh(header->tid) == 5);
}

/* The longest message and the most transactions, and then one more of each. */
static void limits(void) {
    enum { MESSAGE = 128 << 20, TRANSACTIONS = 65536, HOUR_MS = 3600000 };
    buffer = calloc(1, sizeof *buffer + MESSAGE + 1);
    struct agent client = enrol(1, OUI, 0, 0), server = enrol(2, OUI, GET_AND_SET, 0);
    prepare(server, OUI, UMAD_METHOD_SET, 0);
    fill(MESSAGE - HEADERS);
    CHECK(umad_send(client.fd, client.id, buffer, MESSAGE + 1, 0, 0) < 0 && errno == ENOMEM);
    CHECK(umad_send(client.fd, client.id, buffer, MESSAGE, 0, 0) == 0);
    CHECK(umad_poll(server.fd, HOUR_MS) == 0);
    receive_long(server, MESSAGE - HEADERS);
    struct agent asker = enrol(1, OUI, 0, 0);
    for (int i = 1; i <= TRANSACTIONS + 1; i++) {
        prepare(server, OUI, UMAD_METHOD_GET, i);
        int result = umad_send(asker.fd, asker.id, buffer, 256, HOUR_MS, 0);
        CHECK(i <= TRANSACTIONS ? result == 0 : result < 0 && errno == ENOMEM);
    }
}

int main(int count, char **words) {
    const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"registration", registration}, {"vendors", vendors},     {"timeouts", timeouts},
                 {"kernel-rmpp", kernel_rmpp},   {"user-rmpp", user_rmpp}, {"descriptors", descriptors},
                 {"backlog", backlog},           {"old-header", old_header}, {"limits", limits}};
    buffer = calloc(1, sizeof *buffer + HEADERS + LONGEST);
    for (size_t i = 0; count == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(words[1], cases[i].name) == 0) {
            cases[i].run();
            return puts("ok") < 0;
        }
    }
    return 2;
}
