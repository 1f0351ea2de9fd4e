/* The preloaded library that puts a program on a virtual host. It knows paths, descriptors and bytes; what they
 * mean is the fabric's business. */
#ifndef MUSLIN_SHIM_H
#define MUSLIN_SHIM_H

#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "protocol.h"

#pragma GCC visibility push(hidden)

#define EXPORT __attribute__((visibility("default")))
#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_SEQ_CST)
#define STORE(word, value) __atomic_store_n(&(word), (value), __ATOMIC_SEQ_CST)

/* The function that this library hides. */
#define REAL(name)                                                                                                     \
    ({                                                                                                                 \
        static __typeof__(&name) next;                                                                                 \
        if (!next) {                                                                                                   \
            next = (__typeof__(&name))dlsym(RTLD_NEXT, #name);                                                         \
        }                                                                                                              \
        next;                                                                                                          \
    })

enum { SHORT_PATH = 512, MAX_FDS = 65536 };

/* host.c */
struct host {
    char name[64];
    char fabric[108];
    char tree[200];   /* the directory that stands in for this host's /sys and /dev */
    uint32_t address; /* in host order */
    uint32_t number;
};

/* NULL if the environment names no host. */
const struct host *this_host(void);

/* session.c. Results are those of system calls: -1 and errno on failure. */
extern struct board *board;
extern struct mailbox *mailbox;
extern bool fabric_gone;
ssize_t call_fabric(enum operation operation, int fd, const void *address, size_t length, uint64_t flags);
int session_socket(void);
void move_session_socket(void);

/* False in a child of vfork, which shares our memory but not our descriptors. */
bool owns_descriptors(void);

/* handoff.c. Both are false if the fabric is gone; a doorbell also if its gate is closed. */
bool ring_doorbell(uint32_t key);
bool post_call(void);

/* pages.c */
bool move_pages_as_told(struct page_order order, int fd);
void copy_pages_for_child(void);
void end_pages_for_child(bool in_child);

/* paths.c. The host's stand-in for a file of a tool's state, in a buffer of SHORT_PATH; or else the path. */
const char *own_state(const char *path, char *buffer);

/* descriptors.c */
const struct file *tracked(int fd);
int tracked_limit(void);
void track(int fd, const struct file *file);
void forget(int fd);

#pragma GCC visibility pop

#endif
