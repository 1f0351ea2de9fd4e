/* Which host this is, and the names of all of them. */
#include "shim.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static struct host host;
static bool host_known;

/* Other libraries' constructors may call in before ours has run, and main may clear the environment after. */
const struct host *this_host(void) {
    if (!__atomic_load_n(&host_known, __ATOMIC_ACQUIRE)) {
        const char *name = getenv("MUSLIN_HOST");
        const char *fabric = getenv("MUSLIN_DIRECTORY");
        const char *address = getenv("MUSLIN_ADDRESS");
        struct in_addr parsed;
        if (name && fabric && address && inet_aton(address, &parsed)) {
            snprintf(host.name, sizeof host.name, "%s", name);
            snprintf(host.fabric, sizeof host.fabric, "%s", fabric);
            snprintf(host.tree, sizeof host.tree, "%s/trees/%s", host.fabric, host.name);
            sscanf(name, "node%u", &host.number);
            host.address = ntohl(parsed.s_addr);
        }
        __atomic_store_n(&host_known, true, __ATOMIC_RELEASE);
    }
    return host.address ? &host : NULL;
}

__attribute__((constructor)) static void learn_host(void) {
    this_host();
}

EXPORT int gethostname(char *name, size_t size) {
    if (!this_host()) {
        return REAL(gethostname)(name, size);
    }
    strncpy(name, host.name, size);
    if (strlen(host.name) >= size) {
        errno = ENAMETOOLONG;
        return -1;
    }
    return 0;
}

EXPORT int __gethostname_chk(char *name, size_t size, size_t room) {
    return gethostname(name, size < room ? size : room);
}

EXPORT int uname(struct utsname *names) {
    int result = REAL(uname)(names);
    if (result == 0 && this_host()) {
        strcpy(names->nodename, host.name);
    }
    return result;
}

struct entry {
    char address[INET_ADDRSTRLEN];
    char name[64];
};

/* Finds a line of the fabric's hosts file by its name or, with a NULL name, by its address. */
static bool look_up(const char *name, const struct in_addr *address, struct entry *found) {
    if (!this_host() || (name ? strchr(name, '.') != NULL : !address || ntohl(address->s_addr) >> 24 != 127)) {
        return false;
    }
    int saved = errno;
    char path[SHORT_PATH];
    snprintf(path, sizeof path, "%s/hosts", host.fabric);
    FILE *hosts = REAL(fopen)(path, "re");
    bool matches = false;
    while (hosts && !matches && fscanf(hosts, "%15s %63s%*[^\n]", found->address, found->name) == 2) {
        matches = name ? strcasecmp(name, found->name) == 0 : inet_addr(found->address) == address->s_addr;
    }
    if (hosts) {
        fclose(hosts);
    }
    errno = saved;
    return matches;
}

EXPORT int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **list) {
    struct entry found;
    if ((hints && hints->ai_flags & AI_NUMERICHOST) || !look_up(name, NULL, &found)) {
        return REAL(getaddrinfo)(name, service, hints, list);
    }
    struct addrinfo numeric = hints ? *hints : (struct addrinfo){0};
    numeric.ai_flags = (numeric.ai_flags & ~AI_ADDRCONFIG) | AI_NUMERICHOST | AI_V4MAPPED;
    int result = REAL(getaddrinfo)(found.address, service, &numeric, list);
    if (result == 0 && (*list)->ai_canonname) {
        free((*list)->ai_canonname);
        (*list)->ai_canonname = strdup(found.name);
    }
    return result;
}

EXPORT int getnameinfo(const struct sockaddr *address, socklen_t length, char *name, socklen_t name_size,
                       char *service, socklen_t service_size, int flags) {
    struct entry found;
    if (!name || flags & NI_NUMERICHOST || length < sizeof(struct sockaddr_in) || address->sa_family != AF_INET ||
        !look_up(NULL, &((const struct sockaddr_in *)address)->sin_addr, &found)) {
        return REAL(getnameinfo)(address, length, name, name_size, service, service_size, flags);
    }
    if ((size_t)snprintf(name, name_size, "%s", found.name) >= name_size) {
        return EAI_OVERFLOW;
    }
    return service ? REAL(getnameinfo)(address, length, NULL, 0, service, service_size, flags & ~NI_NAMEREQD) : 0;
}

/* The old interfaces: libc lays out the entry for the numeric address, and the name goes at the buffer's start. */
static int fill_entry(const struct entry *found, int family, struct hostent *entry, char *buffer, size_t size,
                      struct hostent **result, int *error) {
    if (size < sizeof found->name) {
        *result = NULL;
        return ERANGE;
    }
    int status = REAL(gethostbyname2_r)(found->address, family, entry, buffer + sizeof found->name,
                                        size - sizeof found->name, result, error);
    if (*result) {
        entry->h_name = strcpy(buffer, found->name);
    }
    return status;
}

static struct hostent *static_entry(const struct entry *found, int family) {
    static struct hostent entry;
    static _Alignas(void *) char buffer[256];
    struct hostent *result;
    fill_entry(found, family, &entry, buffer, sizeof buffer, &result, &h_errno);
    return result;
}

EXPORT int gethostbyname2_r(const char *name, int family, struct hostent *entry, char *buffer, size_t size,
                            struct hostent **result, int *error) {
    struct entry found;
    return look_up(name, NULL, &found) ? fill_entry(&found, family, entry, buffer, size, result, error)
                                       : REAL(gethostbyname2_r)(name, family, entry, buffer, size, result, error);
}

EXPORT int gethostbyname_r(const char *name, struct hostent *entry, char *buffer, size_t size,
                           struct hostent **result, int *error) {
    return gethostbyname2_r(name, AF_INET, entry, buffer, size, result, error);
}

EXPORT struct hostent *gethostbyname2(const char *name, int family) {
    struct entry found;
    return look_up(name, NULL, &found) ? static_entry(&found, family) : REAL(gethostbyname2)(name, family);
}

EXPORT struct hostent *gethostbyname(const char *name) {
    return gethostbyname2(name, AF_INET);
}

EXPORT int gethostbyaddr_r(const void *address, socklen_t length, int family, struct hostent *entry, char *buffer,
                           size_t size, struct hostent **result, int *error) {
    struct entry found;
    return family == AF_INET && look_up(NULL, address, &found)
               ? fill_entry(&found, family, entry, buffer, size, result, error)
               : REAL(gethostbyaddr_r)(address, length, family, entry, buffer, size, result, error);
}

EXPORT struct hostent *gethostbyaddr(const void *address, socklen_t length, int family) {
    struct entry found;
    return family == AF_INET && look_up(NULL, address, &found) ? static_entry(&found, family)
                                                               : REAL(gethostbyaddr)(address, length, family);
}
