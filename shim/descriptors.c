/* The descriptors that the fabric made. They are real, so poll and mmap need no help; their calls go to the fabric. */
#include "shim.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAUSE_WHEN_GONE_US = 100000 };

static struct file files[MAX_FDS];
static int files_limit;

const struct file *tracked(int fd) {
    return fd >= 0 && fd < files_limit && files[fd].id ? &files[fd] : NULL;
}

int tracked_limit(void) {
    return files_limit;
}

void track(int fd, const struct file *file) {
    files[fd] = *file;
    for (int limit = LOAD(files_limit); limit <= fd;) {
        __atomic_compare_exchange_n(&files_limit, &limit, fd + 1, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    }
}

void forget(int fd) {
    if (tracked(fd) && owns_descriptors()) {
        int saved = errno;
        files[fd].id = 0;
        call_fabric(OP_CLOSE, fd, NULL, 0, 0);
        errno = saved;
    }
}

static int copied(int fd, int copy) {
    if (copy >= 0 && copy != fd) {
        forget(copy);
        if (tracked(fd) && copy < MAX_FDS && owns_descriptors()) {
            track(copy, &files[fd]);
            call_fabric(OP_ADOPT, copy, NULL, 0, files[fd].id);
        }
    }
    return copy;
}

/* A byte on the descriptor says that the fabric has something for it. Waiting for that byte blocks, is interrupted or
 * fails with EAGAIN just as the device would. */
static bool await_readiness(int fd, uint32_t id) {
    bool ready = LOAD(files[fd].id) == id && (recv(fd, &(char){0}, 1, MSG_PEEK) >= 0 || errno == ENOTSOCK);
    /* Closing a device does not wake the threads that wait on it, and rping exits with one still waiting. */
    return LOAD(files[fd].id) == id ? ready : pause() == 0;
}

static ssize_t read_record(int fd, void *buffer, size_t size) {
    int saved = errno;
    for (;; errno = saved) {
        /* A record that does not fit must stay. */
        if (size < files[fd].record_bytes) {
            ssize_t next = recv(fd, NULL, 0, MSG_PEEK | MSG_TRUNC);
            if (next < 0 || (size_t)next > size) {
                errno = next < 0 ? errno : EINVAL;
                return -1;
            }
        }
        ssize_t result = recv(fd, buffer, size, 0);
        if (result < 0 || result > 1) {
            return result;
        }
        result = call_fabric(OP_READ, fd, buffer, size, 0);
        /* OpenSM logs this failure and tries again, for ever. Unchecked, that fills a disk in minutes. */
        if (result < 0 && fabric_gone) {
            usleep(PAUSE_WHEN_GONE_US);
            errno = EIO;
        }
        if (result >= 0 || errno != EAGAIN) {
            return result;
        }
    }
}

EXPORT ssize_t read(int fd, void *buffer, size_t size) {
    if (!tracked(fd)) {
        return REAL(read)(fd, buffer, size);
    }
    if (files[fd].record_bytes) {
        return read_record(fd, buffer, size);
    }
    for (uint32_t id = files[fd].id;;) {
        if (!await_readiness(fd, id)) {
            return -1;
        }
        ssize_t result = call_fabric(OP_READ, fd, buffer, size, 0);
        size_t farewell = files[fd].farewell_length;
        if (result < 0 && errno == EIO && farewell > 0 && farewell <= size) {
            files[fd].farewell_length = 0;
            memcpy(buffer, files[fd].farewell, farewell);
            return farewell;
        }
        if (result >= 0 || errno != EAGAIN) {
            return result;
        }
    }
}

EXPORT ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room) {
    return size <= room ? read(fd, buffer, size) : REAL(__read_chk)(fd, buffer, size, room);
}

static uint32_t word_at(const void *data, size_t offset) {
    uint32_t word;
    memcpy(&word, (const char *)data + offset, sizeof word);
    return word;
}

EXPORT ssize_t write(int fd, const void *data, size_t size) {
    const struct file *file = tracked(fd);
    if (!file) {
        return REAL(write)(fd, data, size);
    }
    if (size != 0 && size == file->doorbell_length && word_at(data, 0) == file->doorbell_word &&
        ring_doorbell(word_at(data, file->doorbell_key_at))) {
        return size;
    }
    /* A parcel spares the fabric a system call, but a wild pointer then faults here. A null one still gets EFAULT. */
    bool by_parcel = data && file->record_bytes && size <= PARCEL_BYTES;
    /* No call blocks in the fabric, so one that would is made again when there is something for it. */
    uint32_t id = file->id;
    ssize_t result;
    do {
        result = call_fabric(OP_WRITE, fd, data, size, by_parcel ? BY_PARCEL : 0);
    } while (result < 0 && (errno == EAGAIN || LOAD(file->id) != id) && await_readiness(fd, id));
    return result;
}

#define THIRD_ARGUMENT(second)                                                                                         \
    ({                                                                                                                 \
        va_list arguments;                                                                                             \
        va_start(arguments, second);                                                                                   \
        void *third = va_arg(arguments, void *);                                                                       \
        va_end(arguments);                                                                                             \
        third;                                                                                                         \
    })

EXPORT int ioctl(int fd, unsigned long request, ...) {
    void *argument = THIRD_ARGUMENT(request);
    bool for_any_file = request == FIONBIO || request == FIOCLEX || request == FIONCLEX;
    return tracked(fd) && !for_any_file ? call_fabric(OP_IOCTL, fd, argument, 0, request)
                                        : REAL(ioctl)(fd, request, argument);
}

static bool is_hidden(int fd) {
    return fd >= 0 && fd == session_socket() && owns_descriptors();
}

EXPORT int close(int fd) {
    if (is_hidden(fd)) {
        errno = EBADF;
        return -1;
    }
    forget(fd);
    return REAL(close)(fd);
}

EXPORT int fclose(FILE *stream) {
    if (files_limit > 0) {
        int saved = errno;
        forget(fileno(stream));
        errno = saved;
    }
    return REAL(fclose)(stream);
}

EXPORT int close_range(unsigned first, unsigned last, int flags) {
    if (flags & CLOSE_RANGE_CLOEXEC) {
        return REAL(close_range)(first, last, flags);
    }
    for (unsigned fd = first; fd <= last && fd < (unsigned)files_limit; fd++) {
        forget(fd);
    }
    unsigned hidden = session_socket();
    if (!is_hidden(hidden) || hidden < first || hidden > last) {
        return REAL(close_range)(first, last, flags);
    }
    int result = hidden > first ? REAL(close_range)(first, hidden - 1, flags) : 0;
    return result == 0 && hidden < last ? REAL(close_range)(hidden + 1, last, flags) : result;
}

EXPORT void closefrom(int first) {
    if (close_range(first < 0 ? 0 : first, ~0u, 0) < 0) {
        REAL(closefrom)(first);
    }
}

EXPORT int dup(int fd) {
    return copied(fd, REAL(dup)(fd));
}

static int vacated(int fd) {
    if (is_hidden(fd)) {
        move_session_socket();
    }
    return fd;
}

EXPORT int dup2(int fd, int target) {
    return copied(fd, REAL(dup2)(fd, vacated(target)));
}

EXPORT int dup3(int fd, int target, int flags) {
    return copied(fd, REAL(dup3)(fd, vacated(target), flags));
}

EXPORT int fcntl(int fd, int command, ...) {
    int result = REAL(fcntl)(fd, command, THIRD_ARGUMENT(command));
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? copied(fd, result) : result;
}
EXPORT int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));

static int as_device(int fd, int result, struct stat *status) {
    if (result == 0 && tracked(fd) && files[fd].device) {
        status->st_mode = S_IFCHR | 0666;
        status->st_rdev = files[fd].device;
        status->st_size = 0;
    }
    return result;
}

EXPORT int fstat(int fd, struct stat *status) {
    return as_device(fd, REAL(fstat)(fd, status), status);
}

EXPORT int fstat64(int fd, struct stat64 *status) {
    return fstat(fd, (struct stat *)status);
}

/* Programs built against a libc older than 2.33 call these. */
EXPORT int __fxstat(int version, int fd, struct stat *status) {
    (void)version;
    return fstat(fd, status);
}
EXPORT int __fxstat64(int version, int fd, struct stat *status) __attribute__((alias("__fxstat")));

/* Signal handlers call these, and looking a symbol up is not safe there. */
__attribute__((constructor)) static void resolve_early(void) {
    int saved = errno;
    (void)!read(-1, NULL, 0);
    (void)!write(-1, NULL, 0);
    close(-1);
    errno = saved;
}
