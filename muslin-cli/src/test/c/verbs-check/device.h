// The one open device, its addresses, and memory registered with it.
#pragma once

#include <infiniband/verbs.h>

#include "check.h"

enum {
    PORT_NUMBER = 1,
    REMOTE_RIGHTS = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC,
    ALL_RIGHTS = IBV_ACCESS_LOCAL_WRITE | REMOTE_RIGHTS,
};

struct port_address {
    union ibv_gid gid;
    uint16_t lid;
};

struct device {
    struct ibv_context *context;
    struct ibv_pd *pd;
    struct ibv_port_attr port;
    struct port_address address;
    int gid_index;
    bool is_ethernet;
    bool uses_grh;
};

extern struct device device;

struct buffer {
    uint8_t *bytes;
    size_t size;
    struct ibv_mr *mr;
};

struct remote_memory {
    uint64_t address;
    uint32_t rkey;
};

// Opens the adapter at this place in the list of devices.
void device_open(int index);
// Fails if anything is still allocated in the protection domain.
void device_close(void);
struct port_address address_of_port(uint8_t number);
struct ibv_ah_attr path_to(const struct port_address *destination, bool with_grh);
size_t mtu_bytes(enum ibv_mtu mtu);

uint8_t *map_memory(size_t size);
void unmap_memory(uint8_t *bytes, size_t size);
struct ibv_mr *register_memory(struct ibv_pd *pd, void *bytes, size_t size, unsigned rights);
void deregister_memory(struct ibv_mr *mr);

// Page-aligned, full of guard bytes and registered with all rights.
struct buffer buffer_create(size_t size);
void buffer_destroy(struct buffer *buffer);
struct ibv_sge buffer_part(const struct buffer *buffer, size_t offset, size_t length);
struct remote_memory buffer_as_remote(const struct buffer *buffer);
// Offers this buffer to the peer and returns the one that the peer offers.
struct remote_memory buffer_exchange(const struct buffer *buffer);
struct remote_memory remote_at(struct remote_memory start, size_t offset);
