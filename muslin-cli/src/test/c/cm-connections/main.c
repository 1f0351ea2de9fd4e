/* Makes COUNT rdma_cm connections, each with a QP, and ends them again. The client prints how long making them took.
 *
 *     cm-connections COUNT PORT [SERVER]
 */
#include <err.h>
#include <netdb.h>
#include <rdma/rdma_cma.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMEOUT_MS = 2000 };

static void must(int failed, const char *what) {
    if (failed) {
        err(1, "%s", what);
    }
}

static void create_qp(struct rdma_cm_id *id) {
    static struct ibv_cq *cq;
    cq = cq ? cq : ibv_create_cq(id->verbs, 1, NULL, NULL, 0);
    struct ibv_qp_init_attr attributes = {.send_cq = cq, .recv_cq = cq, .cap = {1, 1, 1, 1, 0}, .qp_type = IBV_QPT_RC};
    must(!cq || rdma_create_qp(id, NULL, &attributes), "create QP");
}

/* Moves every id along until `count` events of the awaited type have come. */
static void await(struct rdma_event_channel *channel, enum rdma_cm_event_type awaited, int count) {
    while (count > 0) {
        struct rdma_cm_event *event;
        must(rdma_get_cm_event(channel, &event), "get event");
        struct rdma_cm_id *id = event->id;
        enum rdma_cm_event_type type = event->event;
        if (event->status) {
            errx(1, "%s with status %d", rdma_event_str(type), event->status);
        }
        rdma_ack_cm_event(event);
        count -= type == awaited;
        if (type == RDMA_CM_EVENT_ADDR_RESOLVED) {
            must(rdma_resolve_route(id, TIMEOUT_MS), "resolve route");
        } else if (type == RDMA_CM_EVENT_ROUTE_RESOLVED) {
            create_qp(id);
            must(rdma_connect(id, NULL), "connect");
        } else if (type == RDMA_CM_EVENT_CONNECT_REQUEST) {
            create_qp(id);
            must(rdma_accept(id, NULL), "accept");
        } else if (type == RDMA_CM_EVENT_DISCONNECTED) {
            rdma_destroy_qp(id);
            must(rdma_destroy_id(id), "destroy");
        }
    }
}

static void serve(struct rdma_event_channel *channel, struct sockaddr *address, int count) {
    struct rdma_cm_id *listener;
    must(rdma_create_id(channel, &listener, NULL, RDMA_PS_TCP) || rdma_bind_addr(listener, address) ||
             rdma_listen(listener, count),
         "listen");
    puts("listening");
    fflush(stdout);
    await(channel, RDMA_CM_EVENT_DISCONNECTED, count);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void connect_all(struct rdma_event_channel *channel, struct sockaddr *server, int count) {
    struct rdma_cm_id **ids = calloc(count, sizeof *ids);
    must(!ids, "allocate");
    double start = seconds();
    for (int i = 0; i < count; i++) {
        must(rdma_create_id(channel, &ids[i], NULL, RDMA_PS_TCP) || rdma_resolve_addr(ids[i], NULL, server, TIMEOUT_MS),
             "resolve address");
    }
    await(channel, RDMA_CM_EVENT_ESTABLISHED, count);
    printf("%d connections in %.3f seconds\n", count, seconds() - start);
    for (int i = 0; i < count; i++) {
        must(rdma_disconnect(ids[i]), "disconnect");
    }
    await(channel, RDMA_CM_EVENT_DISCONNECTED, count);
    free(ids);
}

int main(int argc, char **argv) {
    struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_family = AF_INET}, *address;
    if (argc < 3 || atoi(argv[1]) < 1 || getaddrinfo(argv[3], argv[2], &hints, &address)) {
        errx(2, "usage: cm-connections COUNT PORT [SERVER]");
    }
    struct rdma_event_channel *channel = rdma_create_event_channel();
    must(!channel, "create channel");
    (argv[3] ? connect_all : serve)(channel, address->ai_addr, atoi(argv[1]));
    return 0;
}
