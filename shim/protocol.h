/* What the shim and the fabric share. muslin.abi.ShimProtocol mirrors it, and a test compares the two. */
#ifndef MUSLIN_PROTOCOL_H
#define MUSLIN_PROTOCOL_H

#include <stdint.h>

enum { PROTOCOL_VERSION = 3, MAX_WORKERS = 8, MAX_CPUS = 1024, GATES = 16384, GATE_SHIFT = 8, MAX_DRAINS = 4 };
enum { PARCEL_BYTES = 384 };

/* Sent on connecting, with descriptors of the process's memory and of its maps. The answer is an errno, and with
 * zero come descriptors of the board and of the mailbox. */
struct hello {
    uint32_t version;
    uint32_t host;
};

/* A dozing worker will look at the mailboxes shortly, unasked. One that has yielded looks when it is yielded to. */
enum worker_state { AWAKE, ASLEEP, DOZING, YIELDED };

struct line {
    uint32_t value;
    uint8_t padding[60];
};

/* One for the whole fabric. */
struct board {
    uint32_t owner; /* 1 + the worker that is running the model, or 0 */
    uint8_t padding0[60];
    struct line states[MAX_WORKERS];
    uint8_t worker_of_cpu[MAX_CPUS];
    uint8_t padding1[63936];

    /* Programs can write only from this page on. To wake a worker, add to its futex; any other change to one merely
     * keeps that worker from sleeping once. */
    struct line kicks[MAX_WORKERS];

    /* A mark of the thread that last polled on each worker's core. Only programs look at it. */
    struct line pollers[MAX_WORKERS];
};

enum operation { OP_PATH, OP_OPEN, OP_READ, OP_WRITE, OP_IOCTL, OP_ADOPT, OP_CLOSE, OP_MOVED, OP_UNMAPPED };

/* To huge pages; to a file that the fabric maps too; or out of that file again. The last two come with the file's
 * descriptor, and OP_MOVED then says in its flags whether they were done. */
enum page_move { PAGES_STAY, PAGES_COLLAPSE, PAGES_SHARE, PAGES_TAKE_BACK };
#define SHARED_PAGES_NAME "muslin-pages"

struct page_order {
    uint64_t from;
    uint64_t bytes;
    uint32_t move;
    uint32_t padding;
};

/* The flag of a write whose data travels in the mailbox's parcel. */
enum { BY_PARCEL = 1 };

/* How to treat a descriptor that the fabric made. */
struct file {
    uint32_t id;
    uint32_t device; /* if not 0, fstat shows a character device with this number */

    /* A write of this length and first word is a doorbell, if the gate of the key within it is open. */
    uint32_t doorbell_length;
    uint32_t doorbell_word;
    uint32_t doorbell_key_at;

    /* What one last read gives when the fabric is gone. */
    uint32_t farewell_length;
    uint8_t farewell[16];

    /* If not 0, records up to this long come on the descriptor itself, and are written by parcel. A single byte
     * there is taken by the reader, and stands for a record that needs a call. */
    uint32_t record_bytes;
};

/* One for each process. It holds one call at a time, and no call blocks in the fabric. */
struct mailbox {
    uint64_t rung;  /* bit n: look at bells[4n] to bells[4n + 3] */
    uint64_t guard; /* the program's address of `scratch`, which proves that its pid still means this memory */
    uint32_t asked;
    uint32_t operation;
    int32_t fd;
    uint32_t cpu; /* where the latest call or doorbell came from */
    uint64_t address;
    uint64_t length;
    uint64_t flags;
    uint32_t rings;      /* counts doorbells */
    uint32_t poller_cpu; /* 1 + where a thread was last seen polling; the fabric clears it */

    uint32_t answered;
    uint32_t caller_sleeps;        /* a futex, which the fabric clears and wakes once it has been here */
    int64_t result;                /* or minus an errno */
    uint64_t store_fd_at;          /* where the number of a new descriptor goes; 0 makes it the result */
    struct file given;             /* if its id is not 0, a new descriptor waits on the socket */
    int32_t drain_fds[MAX_DRAINS]; /* descriptors to take a readiness byte from, or -1 */
    uint64_t scratch;
    struct page_order pages; /* what the program should do with some of its memory before the call returns */
    uint32_t poller_naps; /* a futex, which the fabric clears and wakes when a worker goes to rest */
    uint8_t padding2[4];

    uint8_t parcel[PARCEL_BYTES];

    uint64_t bells[GATES / 64];
    uint32_t gates[GATES];
};

#endif
