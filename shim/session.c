/* This process's connection to the fabric: the handshake, and calls through shared memory. */
#include "shim.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { HIDDEN_FDS_FROM = 512, FORK_PATIENCE_MS = 2000};

static pthread_mutex_t call_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static int link_fd = -1;

static pid_t own_pid;
struct board *board;
struct mailbox *mailbox;
bool fabric_gone;

int session_socket(void) {
    return link_fd;
}

void move_session_socket(void) {
    int old = link_fd;
    int moved = REAL(fcntl)(old, F_DUPFD_CLOEXEC, HIDDEN_FDS_FROM);
    link_fd = moved >= 0 ? moved : REAL(fcntl)(old, F_DUPFD_CLOEXEC, 3);
    REAL(close)(old);
}

bool owns_descriptors(void) {
    return own_pid == 0 || own_pid == getpid();
}

/* Sends or receives one message with up to two descriptors. Those that do not come are -1. */
static bool pass(bool sending, void *data, size_t size, int fds[2]) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))];
    struct iovec vector = {data, size};
    struct msghdr message = {
        .msg_iov = &vector, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (sending) {
        *rights = (struct cmsghdr){CMSG_LEN(2 * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(rights), fds, 2 * sizeof(int));
        return TEMP_FAILURE_RETRY(REAL(sendmsg)(link_fd, &message, MSG_NOSIGNAL)) == (ssize_t)size;
    }
    fds[0] = fds[1] = -1;
    bool whole = TEMP_FAILURE_RETRY(recvmsg(link_fd, &message, MSG_CMSG_CLOEXEC)) == (ssize_t)size;
    if (whole && message.msg_controllen > 0) {
        memcpy(fds, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
    }
    return whole;
}

static void close_both(const int fds[2]) {
    int saved = errno;
    REAL(close)(fds[0]);
    REAL(close)(fds[1]);
    errno = saved;
}

static bool map_shared(const int fds[2]) {
    /* At an address that no other program is likely to have mapped: see the mailbox's guard. */
    uint64_t random = 0;
    (void)!getrandom(&random, sizeof random, GRND_NONBLOCK);
    void *hint = (void *)((UINT64_C(1) << 45) | (random & ((UINT64_C(1) << 44) - 65536)));
    struct board *fabric_wide = board ? board : mmap(NULL, sizeof *board, PROT_READ, MAP_SHARED, fds[0], 0);
    struct mailbox *own = mmap(hint, sizeof *own, PROT_READ | PROT_WRITE, MAP_SHARED, fds[1], 0);
    if (fabric_wide == MAP_FAILED || own == MAP_FAILED ||
        mprotect(fabric_wide->kicks, sizeof fabric_wide->kicks, PROT_READ | PROT_WRITE) < 0) {
        return false;
    }
    madvise(own, sizeof *own, MADV_DONTFORK);
    own->guard = (uintptr_t)&own->scratch;
    board = fabric_wide;
    STORE(mailbox, own);
    return true;
}

static bool shake_hands(const struct host *host) {
    struct sockaddr_un door = {.sun_family = AF_UNIX};
    struct ucred fabric;
    if ((size_t)snprintf(door.sun_path, sizeof door.sun_path, "%s/door", host->fabric) >= sizeof door.sun_path ||
        TEMP_FAILURE_RETRY(REAL(connect)(link_fd, (struct sockaddr *)&door, sizeof door)) < 0 ||
        getsockopt(link_fd, SOL_SOCKET, SO_PEERCRED, &fabric, &(socklen_t){sizeof fabric}) < 0) {
        return false;
    }
    /* The fabric is about to get this process's memory. */
    if (fabric.uid != geteuid()) {
        errno = EACCES;
        return false;
    }
    /* Under Yama this keeps the fast way to that memory open. */
    prctl(PR_SET_PTRACER, fabric.pid, 0, 0, 0);

    struct hello hello = {PROTOCOL_VERSION, host->number};
    int fds[2] = {REAL(open)("/proc/self/mem", O_RDWR | O_CLOEXEC), REAL(open)("/proc/self/maps", O_CLOEXEC)};
    bool sent = fds[0] >= 0 && fds[1] >= 0 && pass(true, &hello, sizeof hello, fds);
    close_both(fds);
    int refusal = ECONNRESET;
    if (!sent) {
        return false;
    }
    pass(false, &refusal, sizeof refusal, fds);
    errno = refusal;
    bool mapped = refusal == 0 && map_shared(fds);
    close_both(fds);
    return mapped;
}

static int64_t ask(enum operation operation, int fd, const void *address, size_t length, uint64_t flags) {
    mailbox->operation = operation;
    mailbox->fd = fd;
    mailbox->address = (uintptr_t)address;
    mailbox->length = length;
    mailbox->flags = flags;
    if (operation == OP_WRITE && flags == BY_PARCEL) {
        memcpy(mailbox->parcel, address, length);
    }
    if (!post_call()) {
        return -EIO;
    }
    for (int i = 0; i < MAX_DRAINS && mailbox->drain_fds[i] >= 0; i++) {
        recv(mailbox->drain_fds[i], &(char){0}, 1, MSG_DONTWAIT);
    }
    return mailbox->result;
}

static int64_t accept_descriptor(int64_t result, uint64_t open_flags) {
    struct file given = mailbox->given;
    int *store_at = (int *)(uintptr_t)mailbox->store_fd_at;
    int fds[2];
    pass(false, &(int){0}, sizeof(int), fds);
    int fd = fds[0];
    if (fd >= MAX_FDS) {
        REAL(close)(fd);
        fd = -1;
    }
    ask(OP_ADOPT, fd, NULL, 0, given.id);
    if (fd < 0) {
        return -EMFILE;
    }
    track(fd, &given);
    if (store_at) {
        *store_at = fd;
        return result;
    }
    REAL(fcntl)(fd, F_SETFD, open_flags & O_CLOEXEC ? FD_CLOEXEC : 0);
    REAL(fcntl)(fd, F_SETFL, REAL(fcntl)(fd, F_GETFL) | (open_flags & O_NONBLOCK));
    return fd;
}

static void move_pages(void) {
    for (struct page_order order = mailbox->pages; order.move != PAGES_STAY && !fabric_gone; order = mailbox->pages) {
        int fds[2] = {-1, -1};
        if (order.move != PAGES_COLLAPSE) {
            pass(false, &(int){0}, sizeof(int), fds);
        }
        bool done = move_pages_as_told(order, fds[0]);
        close_both(fds);
        ask(OP_MOVED, -1, NULL, 0, done);
    }
}

static bool open_session(void) {
    link_fd = REAL(socket)(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (link_fd >= 0) {
        move_session_socket();
    }
    if (link_fd < 0 || !shake_hands(this_host())) {
        static bool told;
        if (!told && errno != ENOENT) {
            dprintf(STDERR_FILENO, "muslin: cannot attach to the fabric in %s: %m\n", this_host()->fabric);
            told = true;
        }
        REAL(close)(link_fd);
        link_fd = -1;
        return false;
    }
    for (int fd = 0; fd < tracked_limit(); fd++) {
        if (tracked(fd)) {
            ask(OP_ADOPT, fd, NULL, 0, tracked(fd)->id);
        }
    }
    return true;
}

/* A file lives while any process holds it, so a parent that forks and exits must not be gone before its child has
 * claimed what it inherited. The child says so by closing this pipe. */
static __thread int fork_gate[2];

static void before_fork(void) {
    int saved = errno;
    bool holds_files = false;
    for (int fd = 0; fd < tracked_limit(); fd++) {
        holds_files |= tracked(fd) != NULL;
    }
    if (!holds_files || fabric_gone || pipe2(fork_gate, O_CLOEXEC) < 0) {
        fork_gate[0] = fork_gate[1] = -1;
    }
    copy_pages_for_child();
    errno = saved;
}

static void in_parent(void) {
    int saved = errno;
    end_pages_for_child(false);
    if (fork_gate[0] >= 0) {
        REAL(close)(fork_gate[1]);
        TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = fork_gate[0]}, 1, FORK_PATIENCE_MS));
        REAL(close)(fork_gate[0]);
    }
    errno = saved;
}

/* The child must not keep the socket, whose closing tells the fabric that the parent has ended. */
static void in_child(void) {
    int saved = errno;
    end_pages_for_child(true);
    if (link_fd >= 0) {
        REAL(close)(link_fd);
    }
    link_fd = -1;
    mailbox = NULL;
    own_pid = getpid();
    call_lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    if (fork_gate[0] >= 0) {
        open_session();
        close_both(fork_gate);
    }
    errno = saved;
}

__attribute__((constructor)) static void watch_forks(void) {
    own_pid = getpid();
    pthread_atfork(before_fork, in_parent, in_child);
}

ssize_t call_fabric(enum operation operation, int fd, const void *address, size_t length, uint64_t flags) {
    int saved = errno;
    int64_t result = -EIO;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (!fabric_gone && pthread_mutex_lock(&call_lock) == 0) {
        bool bookkeeping = operation == OP_CLOSE || operation == OP_ADOPT || operation == OP_UNMAPPED;
        if (mailbox || (!bookkeeping && owns_descriptors() && open_session())) {
            result = ask(operation, fd, address, length, flags);
            result = result >= 0 && mailbox->given.id ? accept_descriptor(result, flags) : result;
            move_pages();
        }
        pthread_mutex_unlock(&call_lock);
    }
    pthread_setcancelstate(cancel_state, NULL);
    errno = result < 0 ? (int)-result : saved;
    return result < 0 ? -1 : result;
}
