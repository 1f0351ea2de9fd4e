#include "peer.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { CONNECT_SECONDS = 20, CONNECT_PAUSE_MS = 20 };

static int connection = -1;
static bool client;

static int new_socket(void) {
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    require(descriptor >= 0, "socket: %s", strerror(errno));
    return descriptor;
}

static void enable_option(int descriptor, int level, int option) {
    int on = 1;
    require_success("setsockopt", setsockopt(descriptor, level, option, &on, sizeof on));
}

void peer_accept(uint16_t port) {
    int listener = new_socket();
    enable_option(listener, SOL_SOCKET, SO_REUSEADDR);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_ANY)}};
    require_success("bind", bind(listener, (struct sockaddr *) &address, sizeof address));
    require_success("listen", listen(listener, 1));
    say("listening");
    waiting_for("the client");
    connection = accept(listener, NULL, NULL);
    require(connection >= 0, "accept: %s", strerror(errno));
    waiting_for(NULL);
    close(listener);
    enable_option(connection, IPPROTO_TCP, TCP_NODELAY);
}

static struct sockaddr_in resolve(const char *host, uint16_t port) {
    struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM}, *found;
    int error = getaddrinfo(host, NULL, &hints, &found);
    require(error == 0, "cannot resolve %s: %s", host, gai_strerror(error));
    struct sockaddr_in address;
    memcpy(&address, found->ai_addr, sizeof address);
    freeaddrinfo(found);
    address.sin_port = htons(port);
    return address;
}

void peer_connect(const char *host, uint16_t port) {
    client = true;
    struct sockaddr_in address = resolve(host, port);
    time_t give_up = time(NULL) + CONNECT_SECONDS;
    for (;;) {
        connection = new_socket();
        if (connect(connection, (struct sockaddr *) &address, sizeof address) == 0) {
            break;
        }
        int error = errno;
        require(time(NULL) <= give_up, "cannot connect to %s port %d: %s", host, port, strerror(error));
        close(connection);
        sleep_ms(CONNECT_PAUSE_MS);
    }
    enable_option(connection, IPPROTO_TCP, TCP_NODELAY);
}

bool is_client(void) {
    return client;
}

void peer_send(const void *data, size_t length) {
    require(send(connection, data, length, MSG_NOSIGNAL) == (ssize_t) length, "the peer closed the connection");
}

void peer_receive(void *data, size_t length) {
    waiting_for("the peer");
    require(recv(connection, data, length, MSG_WAITALL) == (ssize_t) length, "the peer closed the connection");
    waiting_for(NULL);
}

void peer_exchange(const void *mine, void *theirs, size_t length) {
    peer_send(mine, length);
    peer_receive(theirs, length);
}

void peer_barrier(void) {
    static uint32_t barriers;
    uint32_t mine = ++barriers, theirs;
    peer_exchange(&mine, &theirs, sizeof mine);
    require(mine == theirs, "out of step with the peer: do both run the same case with the same settings?");
}

bool peer_has_closed(int timeout_ms) {
    struct pollfd readable = {.fd = connection, .events = POLLIN};
    char discarded[64];
    return poll(&readable, 1, timeout_ms) == 1 && recv(connection, discarded, sizeof discarded, 0) <= 0;
}
