#include "device.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "pattern.h"
#include "peer.h"

struct device device;

// On Ethernet GID 0 is link-local and often has no route, so prefer one made from an IPv4 address.
static int first_ipv4_gid_index(void) {
    for (int index = 0; index < device.port.gid_tbl_len; index++) {
        union ibv_gid gid;
        struct in6_addr address;
        if (ibv_query_gid(device.context, PORT_NUMBER, index, &gid) != 0) {
            break;
        }
        memcpy(&address, gid.raw, sizeof address);
        if (IN6_IS_ADDR_V4MAPPED(&address)) {
            return index;
        }
    }
    return 0;
}

void device_open(int index) {
    int count;
    struct ibv_device **list = require_created("ibv_get_device_list", ibv_get_device_list(&count));
    require(index < count, "there are only %d RDMA devices", count);
    device.context = require_created("ibv_open_device", ibv_open_device(list[index]));
    ibv_free_device_list(list);
    device.pd = require_created("ibv_alloc_pd", ibv_alloc_pd(device.context));
    require_success("ibv_query_port", ibv_query_port(device.context, PORT_NUMBER, &device.port));
    require(device.port.state == IBV_PORT_ACTIVE, "the port is %s", ibv_port_state_str(device.port.state));

    const char *chosen_gid = getenv("VERBS_CHECK_GID");
    device.is_ethernet = device.port.link_layer == IBV_LINK_LAYER_ETHERNET;
    device.uses_grh = device.is_ethernet || chosen_gid;
    device.gid_index = chosen_gid ? atoi(chosen_gid) : device.is_ethernet ? first_ipv4_gid_index() : 0;
    device.address = address_of_port(PORT_NUMBER);
}

void device_close(void) {
    require_success("ibv_dealloc_pd", ibv_dealloc_pd(device.pd));
    require_success("ibv_close_device", ibv_close_device(device.context));
}

struct port_address address_of_port(uint8_t number) {
    struct ibv_port_attr port;
    require_success("ibv_query_port", ibv_query_port(device.context, number, &port));
    struct port_address address = {.lid = port.lid};
    require_success("ibv_query_gid", ibv_query_gid(device.context, number, device.gid_index, &address.gid));
    return address;
}

struct ibv_ah_attr path_to(const struct port_address *destination, bool with_grh) {
    struct ibv_ah_attr path = {.dlid = destination->lid, .port_num = PORT_NUMBER, .is_global = with_grh};
    if (with_grh) {
        path.grh = (struct ibv_global_route) {.dgid = destination->gid, .sgid_index = device.gid_index, .hop_limit = 1};
    }
    return path;
}

size_t mtu_bytes(enum ibv_mtu mtu) {
    return (size_t) 128 << mtu;
}

uint8_t *map_memory(size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return require_created("mmap", bytes == MAP_FAILED ? NULL : bytes);
}

void unmap_memory(uint8_t *bytes, size_t size) {
    require_success("munmap", munmap(bytes, size));
}

struct ibv_mr *register_memory(struct ibv_pd *pd, void *bytes, size_t size, unsigned rights) {
    return require_created("ibv_reg_mr", ibv_reg_mr(pd, bytes, size, rights));
}

void deregister_memory(struct ibv_mr *mr) {
    require_success("ibv_dereg_mr", ibv_dereg_mr(mr));
}

struct buffer buffer_create(size_t size) {
    uint8_t *bytes = map_memory(size);
    fill_guard(bytes, size);
    return (struct buffer) {bytes, size, register_memory(device.pd, bytes, size, ALL_RIGHTS)};
}

void buffer_destroy(struct buffer *buffer) {
    deregister_memory(buffer->mr);
    unmap_memory(buffer->bytes, buffer->size);
}

struct ibv_sge buffer_part(const struct buffer *buffer, size_t offset, size_t length) {
    return (struct ibv_sge) {.addr = (uintptr_t) buffer->bytes + offset, .length = length, .lkey = buffer->mr->lkey};
}

struct remote_memory buffer_as_remote(const struct buffer *buffer) {
    return (struct remote_memory) {(uintptr_t) buffer->bytes, buffer->mr->rkey};
}

struct remote_memory buffer_exchange(const struct buffer *buffer) {
    struct remote_memory mine = buffer_as_remote(buffer), theirs;
    peer_exchange(&mine, &theirs, sizeof mine);
    return theirs;
}

struct remote_memory remote_at(struct remote_memory start, size_t offset) {
    return (struct remote_memory) {start.address + offset, start.rkey};
}
