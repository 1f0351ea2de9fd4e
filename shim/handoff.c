/* Getting the fabric's attention when there may be no core to spare. Unless a worker is running the model on another
 * core, a caller wakes the worker of its own core and gives that core up until it has been served. */
#include "shim.h"

#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_NS = 30000, LIVENESS_CHECK_NS = 5000000, NAP_NS = 150000 };

/* Polling is told by its spin locks. After a doorbell that was left waiting, fewer are enough. */
enum { LOCKS_BETWEEN_LOOKS = 256, LOCKS_AFTER_DOORBELL = 32, LOOKS_WHILE_SHARED = 16 };
static __thread int locks_until_look __attribute__((tls_model("initial-exec")));

static uint32_t own_worker(void) {
    return board->worker_of_cpu[(unsigned)sched_getcpu() % MAX_CPUS];
}

static bool is_owned_elsewhere(void) {
    uint32_t owner = LOAD(board->owner);
    return owner != 0 && owner != own_worker() + 1;
}

/* An owner looks at every mailbox once more after it lets go. */
static bool is_heard(void) {
    return LOAD(mailbox->rung) == 0 || is_owned_elsewhere();
}

static bool is_answered(void) {
    return LOAD(mailbox->answered) == mailbox->asked;
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void sleep_until_served(bool (*done)(void)) {
    STORE(mailbox->caller_sleeps, 1);
    struct timespec limit = {.tv_nsec = LIVENESS_CHECK_NS};
    if (!done() && syscall(SYS_futex, &mailbox->caller_sleeps, FUTEX_WAIT, 1, &limit) < 0 && errno != EAGAIN) {
        struct pollfd hangup = {.fd = session_socket()};
        fabric_gone = syscall(SYS_ppoll, &hangup, 1, &(struct timespec){0}, NULL, 0) > 0;
    }
}

static bool await(bool (*done)(void)) {
    int saved = errno;
    for (unsigned round = 0; !done() && !fabric_gone; round++) {
        for (int64_t start = now_ns(); !done() && is_owned_elsewhere() && now_ns() - start < PATIENCE_NS;) {
        }
        uint32_t worker = own_worker();
        uint32_t state = LOAD(board->states[worker].value);
        /* The woken worker usually takes the core at once. */
        if (!done() && LOAD(board->owner) == 0 && (state == ASLEEP || state == DOZING)) {
            __atomic_fetch_add(&board->kicks[worker].value, 1, __ATOMIC_SEQ_CST);
            syscall(SYS_futex, &board->kicks[worker].value, FUTEX_WAKE, 1);
        }
        if (!done()) {
            round == 0 ? (void)sched_yield() : sleep_until_served(done);
        }
    }
    errno = saved;
    return !fabric_gone;
}

bool ring_doorbell(uint32_t key) {
    struct mailbox *box = LOAD(mailbox);
    uint32_t gate = (key >> GATE_SHIFT) % GATES;
    if (!box || key == 0 || LOAD(box->gates[gate]) != key) {
        return false;
    }
    box->cpu = sched_getcpu();
    box->rings++;
    __atomic_fetch_or(&box->bells[gate / 64], UINT64_C(1) << gate % 64, __ATOMIC_SEQ_CST);
    __atomic_fetch_or(&box->rung, UINT64_C(1) << gate / 256, __ATOMIC_SEQ_CST);
    if (LOAD(board->states[own_worker()].value) == DOZING) {
        locks_until_look = LOCKS_AFTER_DOORBELL;
        return !fabric_gone;
    }
    return await(is_heard);
}

bool post_call(void) {
    mailbox->cpu = sched_getcpu();
    STORE(mailbox->asked, mailbox->answered + 1);
    return await(is_answered);
}

/* Yielding to just anyone would lose whole time slices, so a poller does it only while others poll on its core. */
static bool shares_core(uint32_t worker) {
    static __thread int looks_left __attribute__((tls_model("initial-exec")));
    uint32_t mark = (mailbox->guard >> 12) ^ ((uintptr_t)&looks_left >> 4);
    if (board->pollers[worker].value != mark) {
        board->pollers[worker].value = mark;
        looks_left = LOOKS_WHILE_SHARED;
    }
    return looks_left > 0 && looks_left--;
}

/* A poller must not keep its core's worker, or its peer, from the very work that it waits for. */
static void give_way(void) {
    uint32_t worker = own_worker();
    mailbox->poller_cpu = sched_getcpu() + 1;
    if (!is_heard()) {
        await(is_heard);
    } else if (LOAD(board->states[worker].value) == AWAKE) {
        int saved = errno;
        STORE(mailbox->poller_naps, 1);
        if (LOAD(board->states[worker].value) == AWAKE) {
            syscall(SYS_futex, &mailbox->poller_naps, FUTEX_WAIT, 1, &(struct timespec){.tv_nsec = NAP_NS});
        }
        errno = saved;
    } else if (shares_core(worker)) {
        sched_yield();
    }
}

/* Polling a queue makes no call but this one. */
EXPORT int pthread_spin_lock(pthread_spinlock_t *lock) {
    if (mailbox && --locks_until_look <= 0 && !fabric_gone) {
        locks_until_look = LOCKS_BETWEEN_LOOKS;
        give_way();
    }
    return REAL(pthread_spin_lock)(lock);
}
