/* Gives each host its own ports: the wildcard address becomes the host's own loopback address. */
#include "shim.h"

#include <linux/netlink.h>
#include <netinet/in.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* An IPv6-only server gets a second address, since its program may bind the same port for IPv4 too. */
enum { IPV6_TWIN = 0x00800000, LOOPBACK_VERDICT_MS = 100 };

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un local;
};

/* An address as IPv4 sees it. Any IPv6 address with no counterpart reads as INADDR_NONE. */
struct endpoint {
    int family;
    uint32_t ip;
    in_port_t port;
};

/* A host with a real address is its fabric's only one, and keeps the machine's ports as they are. */
static bool shares_ports(void) {
    return this_host() && this_host()->address >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static bool parse(const struct sockaddr *address, socklen_t length, struct endpoint *end) {
    if (!shares_ports() || !address || length < sizeof(struct sockaddr_in)) {
        return false;
    }
    if (address->sa_family == AF_INET) {
        const struct sockaddr_in *v4 = (const void *)address;
        *end = (struct endpoint){AF_INET, ntohl(v4->sin_addr.s_addr), v4->sin_port};
        return true;
    }
    if (address->sa_family == AF_INET6 && length >= sizeof(struct sockaddr_in6)) {
        const struct sockaddr_in6 *v6 = (const void *)address;
        uint32_t ip = IN6_IS_ADDR_V4MAPPED(&v6->sin6_addr)      ? ntohl(v6->sin6_addr.s6_addr32[3])
                      : IN6_IS_ADDR_UNSPECIFIED(&v6->sin6_addr) ? INADDR_ANY
                      : IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr)    ? INADDR_LOOPBACK
                                                                : INADDR_NONE;
        *end = (struct endpoint){AF_INET6, ip, v6->sin6_port};
        return true;
    }
    return false;
}

/* Whether the address names a socket in a tool's state directory. A stand-in that is too long fails the call. */
static bool find_own_socket(const struct sockaddr *address, socklen_t length, union address *own,
                            socklen_t *own_length) {
    size_t name_at = offsetof(struct sockaddr_un, sun_path);
    if (!this_host() || !address || length <= name_at || address->sa_family != AF_UNIX) {
        return false;
    }
    char name[sizeof own->local.sun_path + 1], buffer[SHORT_PATH];
    snprintf(name, sizeof name, "%.*s", (int)(length - name_at), (const char *)address + name_at);
    if (own_state(name, buffer) == name) {
        return false;
    }
    own->local = (struct sockaddr_un){.sun_family = AF_UNIX};
    bool fits = strlen(buffer) < sizeof own->local.sun_path;
    memcpy(own->local.sun_path, buffer, fits ? strlen(buffer) : 0);
    *own_length = fits ? sizeof own->local : 0;
    return true;
}

static socklen_t compose(union address *out, int family, uint32_t ip, in_port_t port) {
    if (family == AF_INET) {
        out->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port, .sin_addr = {htonl(ip)}};
        return sizeof out->v4;
    }
    out->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = port};
    out->v6.sin6_addr.s6_addr32[2] = htonl(0xFFFF);
    out->v6.sin6_addr.s6_addr32[3] = htonl(ip);
    return sizeof out->v6;
}

static int option(int fd, int level, int name) {
    int value = 0;
    getsockopt(fd, level, name, &value, &(socklen_t){sizeof value});
    return value;
}

static void set_option(int fd, int level, int name, int value) {
    setsockopt(fd, level, name, &value, sizeof value);
}

static int bind_to(int fd, int family, uint32_t ip, in_port_t port) {
    union address own;
    socklen_t length = compose(&own, family, ip, port);
    return REAL(bind)(fd, &own.any, length);
}

/* Where the libraries can ask the kernel for its RDMA devices, they never look at sysfs. */
EXPORT int socket(int family, int type, int protocol) {
    if (family == AF_NETLINK && protocol == NETLINK_RDMA && this_host()) {
        errno = EPROTONOSUPPORT;
        return -1;
    }
    return REAL(socket)(family, type, protocol);
}

/* Port 0 is left alone: the port that the kernel picks is no other host's, and the program may go on to announce it
 * with any of the machine's addresses, or to use the socket as a client. */
EXPORT int bind(int fd, __CONST_SOCKADDR_ARG address, socklen_t length) {
    struct endpoint end;
    union address own;
    if (find_own_socket(address.__sockaddr__, length, &own, &length)) {
        return REAL(bind)(fd, &own.any, length);
    }
    if (parse(address.__sockaddr__, length, &end) && end.ip == INADDR_ANY && end.port != 0) {
        int type = option(fd, SOL_SOCKET, SO_TYPE);
        if (type == SOCK_STREAM || type == SOCK_DGRAM) {
            bool twin = end.family == AF_INET6 && option(fd, IPPROTO_IPV6, IPV6_V6ONLY);
            if (twin) {
                set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
            }
            return bind_to(fd, end.family, this_host()->address | (twin ? IPV6_TWIN : 0), end.port);
        }
    }
    return REAL(bind)(fd, address, length);
}

static bool is_localhost(const struct endpoint *end) {
    return end->ip == INADDR_LOOPBACK || end->ip == INADDR_ANY;
}

static bool is_on_fabric(const struct endpoint *end) {
    return end->ip >> 16 == this_host()->address >> 16;
}

/* The addresses at which a wildcard server for this endpoint may be, for n = 0, 1, ...; then 0. */
static uint32_t server_address(const struct endpoint *end, int n) {
    bool may_have_twin = is_on_fabric(end) && end->family == AF_INET6;
    uint32_t host = is_localhost(end) ? this_host()->address : may_have_twin ? end->ip : 0;
    return n == 0 ? host : n == 1 && end->family == AF_INET6 ? host | IPV6_TWIN : 0;
}

/* Aims a datagram at the wildcard server that it is meant for, if one holds the port. */
static socklen_t aim_datagram(int fd, const struct sockaddr *address, socklen_t length, union address *aimed) {
    struct endpoint end;
    if (!parse(address, length, &end) || !server_address(&end, 0) || option(fd, SOL_SOCKET, SO_TYPE) != SOCK_DGRAM) {
        return 0;
    }
    for (int n = 0; server_address(&end, n); n++) {
        int probe = REAL(socket)(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
        bool held = bind_to(probe, AF_INET, server_address(&end, n), end.port) < 0 && errno == EADDRINUSE;
        close(probe);
        if (held) {
            return compose(aimed, end.family, server_address(&end, n), end.port);
        }
    }
    return 0;
}

EXPORT ssize_t sendto(int fd, const void *data, size_t size, int flags, __CONST_SOCKADDR_ARG to, socklen_t length) {
    union address aimed;
    socklen_t aimed_length = aim_datagram(fd, to.__sockaddr__, length, &aimed);
    return aimed_length ? REAL(sendto)(fd, data, size, flags, &aimed.any, aimed_length)
                        : REAL(sendto)(fd, data, size, flags, to, length);
}

EXPORT ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    union address aimed;
    socklen_t aimed_length = message ? aim_datagram(fd, message->msg_name, message->msg_namelen, &aimed) : 0;
    if (!aimed_length) {
        return REAL(sendmsg)(fd, message, flags);
    }
    struct msghdr redirected = *message;
    redirected.msg_name = &aimed;
    redirected.msg_namelen = aimed_length;
    return REAL(sendmsg)(fd, &redirected, flags);
}

/* Loopback refuses at once, and a refused socket can connect again. */
static int try_server(int fd, const struct endpoint *end, uint32_t ip) {
    union address own;
    socklen_t length = compose(&own, end->family, ip, end->port);
    int result = REAL(connect)(fd, &own.any, length);
    if (result < 0 && errno == EINPROGRESS) {
        struct pollfd verdict = {.fd = fd, .events = POLLOUT};
        if (poll(&verdict, 1, LOOPBACK_VERDICT_MS) == 1 && verdict.revents & POLLERR) {
            return REAL(connect)(fd, &own.any, length);
        }
        errno = EINPROGRESS;
    }
    return result;
}

/* Peers on the fabric's network see this host's address. */
static void choose_source(int fd, const struct endpoint *peer) {
    union address bound;
    socklen_t length = sizeof bound;
    struct endpoint own;
    if (is_on_fabric(peer) && getsockname(fd, &bound.any, &length) == 0 &&
        parse(&bound.any, length, &own) && own.ip == INADDR_ANY && own.port == 0) {
        set_option(fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1);
        bind_to(fd, own.family, this_host()->address, 0);
    }
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG address, socklen_t length) {
    struct endpoint end;
    union address aimed;
    socklen_t aimed_length = aim_datagram(fd, address.__sockaddr__, length, &aimed);
    if (aimed_length || find_own_socket(address.__sockaddr__, length, &aimed, &aimed_length)) {
        return REAL(connect)(fd, &aimed.any, aimed_length);
    }
    if (parse(address.__sockaddr__, length, &end) && option(fd, SOL_SOCKET, SO_TYPE) == SOCK_STREAM) {
        choose_source(fd, &end);
        for (int n = 0; server_address(&end, n); n++) {
            int result = try_server(fd, &end, server_address(&end, n));
            if (result == 0 || (errno != ECONNREFUSED && errno != ENETUNREACH && errno != EAFNOSUPPORT)) {
                return result;
            }
        }
    }
    return REAL(connect)(fd, address, length);
}
