/* What the stock rdma_cm programs leave out, with both ends in one process. PEER is a host where nothing listens.
 *
 *     cm-check PEER
 */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <rdma/rdma_cma.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define FAILS(call, error) assert((call) == -1 && errno == (error))

enum { PORT = 7000, TIMEOUT_MS = 2000, NO_SERVICE = 8, CONSUMER_REJECT = 28 };

void check_raw_commands(void);

static struct rdma_event_channel *server, *client;

static struct sockaddr *at(const char *host, int port) {
    struct addrinfo *found;
    assert(getaddrinfo(host, NULL, NULL, &found) == 0);
    ((struct sockaddr_in *)found->ai_addr)->sin_port = htons(port);
    return found->ai_addr;
}

static struct rdma_cm_id *create(struct rdma_event_channel *channel, enum rdma_port_space space) {
    struct rdma_cm_id *id;
    assert(rdma_create_id(channel, &id, NULL, space) == 0);
    return id;
}

/* The private data lasts until the next call. */
static struct rdma_cm_event expect(struct rdma_event_channel *channel, enum rdma_cm_event_type type, int status) {
    static char data[256];
    struct rdma_cm_event *event;
    assert(rdma_get_cm_event(channel, &event) == 0 && event->event == type && event->status == status);
    struct rdma_cm_event copy = *event;
    if (copy.param.conn.private_data_len) {
        copy.param.conn.private_data = memcpy(data, copy.param.conn.private_data, copy.param.conn.private_data_len);
    }
    rdma_ack_cm_event(event);
    return copy;
}

static int is_readable(struct rdma_event_channel *channel, int timeout_ms) {
    return poll(&(struct pollfd){.fd = channel->fd, .events = POLLIN}, 1, timeout_ms);
}

static struct rdma_cm_id *listen_on(const char *address, enum rdma_port_space space, int backlog) {
    struct rdma_cm_id *id = create(server, space);
    assert(rdma_bind_addr(id, at(address, PORT)) == 0 && rdma_listen(id, backlog) == 0);
    return id;
}

static struct rdma_cm_id *route_to(const char *host, enum rdma_port_space space) {
    struct rdma_cm_id *id = create(client, space);
    assert(rdma_resolve_addr(id, NULL, at(host, PORT), TIMEOUT_MS) == 0);
    expect(client, RDMA_CM_EVENT_ADDR_RESOLVED, 0);
    assert(rdma_resolve_route(id, TIMEOUT_MS) == 0);
    expect(client, RDMA_CM_EVENT_ROUTE_RESOLVED, 0);
    return id;
}

static struct rdma_cm_id *ask(const char *host, enum rdma_port_space space) {
    struct rdma_cm_id *id = route_to(host, space);
    struct rdma_conn_param terms = {
        .private_data = "hello", .private_data_len = 6, .responder_resources = 2, .initiator_depth = 3, .qp_num = 77};
    assert(rdma_connect(id, &terms) == 0);
    return id;
}

static void check_nobody_there(const char *peer) {
    struct rdma_cm_id *id = create(client, RDMA_PS_TCP);
    FAILS(rdma_bind_addr(id, at(peer, PORT)), EADDRNOTAVAIL);
    assert(rdma_resolve_addr(id, NULL, at("127.0.0.2", PORT), TIMEOUT_MS) == 0);
    expect(client, RDMA_CM_EVENT_ADDR_ERROR, -EHOSTUNREACH);
    ask(peer, RDMA_PS_TCP);
    expect(client, RDMA_CM_EVENT_REJECTED, NO_SERVICE);
    ask(peer, RDMA_PS_UDP);
    expect(client, RDMA_CM_EVENT_UNREACHABLE, 1);
}

static struct rdma_cm_id *bound_with(int option, const char *address) {
    struct rdma_cm_id *id = create(server, RDMA_PS_TCP);
    assert(rdma_set_option(id, RDMA_OPTION_ID, option, &(int){1}, sizeof(int)) == 0);
    assert(rdma_bind_addr(id, at(address, PORT)) == 0);
    return id;
}

static void check_ports(const char *own) {
    struct rdma_cm_id *first = bound_with(RDMA_OPTION_ID_REUSEADDR, own);
    struct rdma_cm_id *second = bound_with(RDMA_OPTION_ID_REUSEADDR, own);
    FAILS(rdma_bind_addr(create(server, RDMA_PS_TCP), at(own, PORT)), EADDRINUSE);
    FAILS(rdma_listen(first, 1), EADDRINUSE);
    assert(rdma_destroy_id(second) == 0 && rdma_listen(first, 1) == 0);

    second = bound_with(RDMA_OPTION_ID_AFONLY, "::");
    assert(rdma_listen(second, 1) == 0);
    ask("::1", RDMA_PS_TCP);
    struct rdma_cm_event request = expect(server, RDMA_CM_EVENT_CONNECT_REQUEST, 0);
    assert(request.listen_id == second && rdma_get_peer_addr(request.id)->sa_family == AF_INET6);
    assert(rdma_reject(request.id, "busy", 5) == 0);
    assert(strcmp(expect(client, RDMA_CM_EVENT_REJECTED, CONSUMER_REJECT).param.conn.private_data, "busy") == 0);
    assert(rdma_destroy_id(first) == 0 && rdma_destroy_id(second) == 0);
}

static void check_whole_life(const char *own) {
    struct rdma_cm_id *listener = listen_on("::", RDMA_PS_TCP, 1);
    char long_data[57] = {0};
    struct rdma_conn_param too_long = {.private_data = long_data, .private_data_len = sizeof long_data};
    FAILS(rdma_connect(route_to(own, RDMA_PS_TCP), &too_long), EINVAL);

    struct rdma_cm_id *active = ask(own, RDMA_PS_TCP);
    struct rdma_cm_event request = expect(server, RDMA_CM_EVENT_CONNECT_REQUEST, 0);
    struct rdma_conn_param told = request.param.conn;
    assert(strcmp(told.private_data, "hello") == 0 && told.private_data_len == 56 && told.qp_num == 77);
    assert(told.responder_resources == 3 && told.initiator_depth == 2);
    assert(rdma_get_dst_port(request.id) == rdma_get_src_port(active) && rdma_get_src_port(request.id) == htons(PORT));

    assert(rdma_accept(request.id, &(struct rdma_conn_param){.private_data = "yes", .private_data_len = 4}) == 0);
    assert(strcmp(expect(client, RDMA_CM_EVENT_CONNECT_RESPONSE, 0).param.conn.private_data, "yes") == 0);
    assert(rdma_notify(request.id, IBV_EVENT_COMM_EST) == 0);
    expect(server, RDMA_CM_EVENT_ESTABLISHED, 0);
    FAILS(rdma_notify(request.id, IBV_EVENT_COMM_EST), EISCONN);

    assert(rdma_establish(active) == 0 && rdma_disconnect(active) == 0);
    expect(server, RDMA_CM_EVENT_DISCONNECTED, 0);
    assert(rdma_destroy_id(request.id) == 0 && rdma_destroy_id(listener) == 0);
    expect(client, RDMA_CM_EVENT_DISCONNECTED, 0);
    expect(client, RDMA_CM_EVENT_TIMEWAIT_EXIT, 0);
}

/* The second request finds the backlog full. The first moves with its listener, and is refused when that goes. */
static void check_unread_requests(const char *own) {
    struct rdma_cm_id *listener = listen_on("0.0.0.0", RDMA_PS_TCP, 1);
    struct rdma_event_channel *other = rdma_create_event_channel();
    struct rdma_cm_id *first = ask(own, RDMA_PS_TCP), *second = ask(own, RDMA_PS_TCP);
    assert(is_readable(server, -1) && !is_readable(client, 50));
    assert(rdma_migrate_id(listener, other) == 0 && !is_readable(server, 0) && is_readable(other, 0));
    assert(rdma_destroy_id(listener) == 0 && !is_readable(other, 0));
    assert(expect(client, RDMA_CM_EVENT_REJECTED, CONSUMER_REJECT).id == first);
    assert(!is_readable(client, 50) && rdma_destroy_id(second) == 0);
}

static void ignore(int signal) {
    (void)signal;
}

static void *wait_for_event(void *channel) {
    struct rdma_cm_event *event;
    rdma_get_cm_event(channel, &event);
    return NULL;
}

static void check_waiting(void) {
    struct rdma_cm_event *event;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
    FAILS(rdma_get_cm_event(server, &event), EINTR);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    fcntl(server->fd, F_SETFL, O_NONBLOCK);
    FAILS(rdma_get_cm_event(server, &event), EAGAIN);

    pthread_t waiter;
    void *result;
    pthread_create(&waiter, NULL, wait_for_event, client);
    assert(pthread_cancel(waiter) == 0 && pthread_join(waiter, &result) == 0 && result == PTHREAD_CANCELED);
}

int main(int argc, char **argv) {
    char own[64];
    assert(argc == 2 && gethostname(own, sizeof own) == 0);
    server = rdma_create_event_channel();
    client = rdma_create_event_channel();
    check_nobody_there(argv[1]);
    check_ports(own);
    check_whole_life(own);
    check_unread_requests(own);
    check_waiting();
    check_raw_commands();
    return 0;
}
