/* The network interfaces that are made up for a host's addresses. */
#include "shim.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* The indices lie far above those of real interfaces. */
enum { MAX_INTERFACES = 64, FIRST_INDEX = 0x4D550000 };

static struct interface {
    struct ifaddrs entry;
    char name[IF_NAMESIZE];
    struct sockaddr_in address, mask;
} interfaces[MAX_INTERFACES];

static unsigned count;

static void add(struct interface *fresh, const char *address) {
    fresh->address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {inet_addr(address)}};
    fresh->mask = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(IN_CLASSB_NET)}};
    fresh->entry = (struct ifaddrs){.ifa_name = fresh->name,
                                    .ifa_flags = IFF_UP | IFF_RUNNING | IFF_MULTICAST,
                                    .ifa_addr = (struct sockaddr *)&fresh->address,
                                    .ifa_netmask = (struct sockaddr *)&fresh->mask};
    if (count++ > 0) {
        fresh[-1].entry.ifa_next = &fresh->entry;
    }
}

static void read_interfaces(void) {
    int saved = errno;
    char path[SHORT_PATH], host[64], address[INET_ADDRSTRLEN];
    snprintf(path, sizeof path, "%s/interfaces", this_host()->fabric);
    FILE *list = REAL(fopen)(path, "re");
    while (list && count < MAX_INTERFACES && fscanf(list, "%63s %15s %15s", host, interfaces[count].name, address) == 3) {
        if (strcmp(host, this_host()->name) == 0) {
            add(&interfaces[count], address);
        }
    }
    if (list) {
        fclose(list);
    }
    errno = saved;
}

static unsigned interface_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (this_host()) {
        pthread_once(&once, read_interfaces);
    }
    return count;
}

/* libfabric looks for its address on an interface that is not loopback. Our entries come last and are never freed,
 * since libc frees its list as one block. */
EXPORT int getifaddrs(struct ifaddrs **list) {
    int result = REAL(getifaddrs)(list);
    if (result == 0 && *list && interface_count() > 0) {
        while (*list) {
            list = &(*list)->ifa_next;
        }
        *list = &interfaces[0].entry;
    }
    return result;
}

/* libibverbs gives the interface of a RoCE GID by its index. */
EXPORT unsigned if_nametoindex(const char *name) {
    for (unsigned i = 0; i < interface_count(); i++) {
        if (strcmp(name, interfaces[i].name) == 0) {
            return FIRST_INDEX + i;
        }
    }
    return REAL(if_nametoindex)(name);
}

EXPORT char *if_indextoname(unsigned index, char name[IF_NAMESIZE]) {
    return index - FIRST_INDEX < interface_count() ? strcpy(name, interfaces[index - FIRST_INDEX].name)
                                                   : REAL(if_indextoname)(index, name);
}
