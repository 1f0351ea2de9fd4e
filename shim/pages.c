/* Moving registered pages into memory that the fabric maps too, and back. The fabric chooses the pages. To the program
 * they must go on behaving as private memory, through fork and madvise as well. */
#include "shim.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Advice that older headers lack. */
enum { POPULATE_WRITE = 23, COLLAPSE = 25 };
enum { READ_WRITE = PROT_READ | PROT_WRITE, STACK_MARGIN = 65536 };

/* A run of shared pages, as it is mapped now. */
struct piece {
    char *start;
    size_t bytes;
    off_t offset;
    unsigned long inode;
    int protection;
};

struct snapshot {
    struct snapshot *next;
    struct piece piece;
    uint64_t contents[];
};

/* Pages have been shared only between these, though the program may have moved them since. */
static uintptr_t lowest = UINTPTR_MAX, highest;
static __thread struct snapshot *snapshots;

/* The program can unmap, move and protect the pages unseen, so only its maps know of them. An allocator may be the
 * caller, so nothing is allocated. */
static void each_piece(void (*visit)(const struct piece *, void *), void *argument) {
    int maps = highest ? syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC) : -1;
    char chunk[1024], line[160], rights[5];
    size_t length = 0;
    for (long got; maps >= 0 && (got = syscall(SYS_read, maps, chunk, sizeof chunk)) > 0;) {
        for (long i = 0; i < got; i++) {
            line[length] = chunk[i] == '\n' ? '\0' : chunk[i];
            length = chunk[i] == '\n' ? 0 : length + (length < sizeof line - 1);
            unsigned long start, end, offset, inode;
            if (chunk[i] == '\n' && strstr(line, " /memfd:" SHARED_PAGES_NAME) &&
                sscanf(line, "%lx-%lx %4s %lx %*s %lu", &start, &end, rights, &offset, &inode) == 5 && rights[3] == 's') {
                int protection = (rights[0] == 'r' ? PROT_READ : 0) | (rights[1] == 'w' ? PROT_WRITE : 0) |
                                 (rights[2] == 'x' ? PROT_EXEC : 0);
                visit(&(struct piece){(char *)start, end - start, offset, inode, protection}, argument);
            }
        }
    }
    syscall(SYS_close, maps);
}

/* System calls throughout: a registration cache that watches libc must not take these moves for the program's. */
static void *map(void *at, size_t bytes, int protection, int flags, int fd, off_t offset) {
    return (void *)syscall(SYS_mmap, at, bytes, protection, flags | (at ? MAP_FIXED : 0), fd, offset);
}

static bool is_alone(void) {
    struct stat threads;
    return fstatat(AT_FDCWD, "/proc/self/task", &threads, 0) == 0 && threads.st_nlink == 3;
}

static bool is_near(const char *start, size_t bytes, uintptr_t address, size_t margin) {
    return address - ((uintptr_t)start - margin) < bytes + 2 * margin;
}

/* A store between a copy and the change of mapping would be lost: another thread's, or one to this thread's own state. */
static bool holds_still(const char *start, size_t bytes) {
    return !is_near(start, bytes, (uintptr_t)__builtin_frame_address(0), STACK_MARGIN) &&
           !is_near(start, bytes, (uintptr_t)&errno, 0) && !is_near(start, bytes, pthread_self(), 4096) && is_alone();
}

static bool share(char *start, size_t bytes, int fd) {
    if (!holds_still(start, bytes) || syscall(SYS_pwrite64, fd, start, bytes, 0) != (long)bytes ||
        map(start, bytes, READ_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0) == MAP_FAILED) {
        return false;
    }
    /* A child gets a copy from the fork handlers. One that is made without them must not write to its parent's. */
    syscall(SYS_madvise, start, bytes, MADV_DONTFORK);
    lowest = (uintptr_t)start < lowest ? (uintptr_t)start : lowest;
    highest = (uintptr_t)start + bytes > highest ? (uintptr_t)start + bytes : highest;
    return true;
}

/* Not memcpy, which a sanitizer would check: the pages may hold memory that has been freed. */
__attribute__((no_sanitize_address)) static void copy_pages(void *to, const void *from, size_t bytes) {
    for (size_t word = 0; word < bytes / sizeof(uint64_t); word++) {
        ((volatile uint64_t *)to)[word] = ((const uint64_t *)from)[word];
    }
}

static void take_snapshot(const struct piece *piece, void *list) {
    struct snapshot *taken = map(NULL, sizeof *taken + piece->bytes, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (taken != MAP_FAILED) {
        *taken = (struct snapshot){*(struct snapshot **)list, *piece};
        *(struct snapshot **)list = taken;
        syscall(SYS_mprotect, piece->start, piece->bytes, piece->protection | PROT_READ);
        copy_pages(taken->contents, piece->start, piece->bytes);
        syscall(SYS_mprotect, piece->start, piece->bytes, piece->protection);
    }
}

static void end_snapshots(struct snapshot *taken, bool putting_back) {
    while (taken) {
        struct snapshot *next = taken->next;
        struct piece *piece = &taken->piece;
        if (putting_back && map(piece->start, piece->bytes, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
            copy_pages(piece->start, taken->contents, piece->bytes);
            syscall(SYS_mprotect, piece->start, piece->bytes, piece->protection);
        }
        syscall(SYS_munmap, taken, sizeof *taken + piece->bytes);
        taken = next;
    }
}

static void take_back(const struct piece *piece, void *descriptor) {
    int fd = *(int *)descriptor;
    struct stat file;
    if (REAL(fstat)(fd, &file) < 0 || file.st_ino != piece->inode) {
        return;
    }
    if (holds_still(piece->start, piece->bytes)) {
        struct snapshot *taken = NULL;
        take_snapshot(piece, &taken);
        end_snapshots(taken, true);
    } else if (map(piece->start, piece->bytes, READ_WRITE, MAP_PRIVATE, fd, piece->offset) != MAP_FAILED) {
        /* That loses no store. Once each page is copied the file is emptied, so that a discarded page reads as zeros. */
        if (syscall(SYS_madvise, piece->start, piece->bytes, POPULATE_WRITE) == 0) {
            fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, piece->offset, piece->bytes);
        }
        syscall(SYS_mprotect, piece->start, piece->bytes, piece->protection);
    }
}

bool move_pages_as_told(struct page_order order, int fd) {
    char *start = (char *)(uintptr_t)order.from;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool done = fd >= 0;
    if (order.move == PAGES_COLLAPSE) {
        syscall(SYS_madvise, start, order.bytes, COLLAPSE);
    } else if (done && order.move == PAGES_SHARE) {
        done = share(start, order.bytes, fd);
    } else if (done) {
        each_piece(take_back, &fd);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}

void copy_pages_for_child(void) {
    each_piece(take_snapshot, &snapshots);
}

void end_pages_for_child(bool in_child) {
    end_snapshots(snapshots, in_child);
    snapshots = NULL;
    if (in_child) {
        lowest = UINTPTR_MAX;
        highest = 0;
    }
}

static bool may_be_shared(const void *start, size_t bytes) {
    return (uintptr_t)start < highest && (uintptr_t)start + bytes > lowest;
}

static void zero_overlap(const struct piece *piece, void *argument) {
    const struct piece *range = argument;
    char *start = piece->start > range->start ? piece->start : range->start;
    char *end = piece->start + piece->bytes < range->start + range->bytes ? piece->start + piece->bytes
                                                                          : range->start + range->bytes;
    if (start < end) {
        syscall(SYS_madvise, start, end - start, MADV_REMOVE);
    }
}

/* Allocators count on discarded pages reading as zeros. */
EXPORT int madvise(void *start, size_t bytes, int advice) {
    int result = REAL(madvise)(start, bytes, advice);
    if (result == 0 && advice == MADV_DONTNEED && may_be_shared(start, bytes)) {
        int saved = errno;
        each_piece(zero_overlap, &(struct piece){.start = start, .bytes = bytes});
        errno = saved;
    }
    return result;
}

EXPORT int munmap(void *start, size_t bytes) {
    int result = REAL(munmap)(start, bytes);
    if (result == 0 && may_be_shared(start, bytes)) {
        int saved = errno;
        call_fabric(OP_UNMAPPED, -1, start, bytes, 0);
        errno = saved;
    }
    return result;
}
