/* Leads the paths of RDMA devices into this host's own tree, and has the fabric bring each file up to date first. */
#include "shim.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define DEVICES "/dev/infiniband"

/* Where the scripts of infiniband-diags keep the topology, opa-fm its sockets and OpenSM its log. Only root may write
 * there, and they are the real fabric's. Each host has a place in its tree instead. */
static const struct {
    const char *path, *in_tree;
} STATE[] = {{"/var/cache/infiniband-diags", ""}, {"/var/lib/opa-fm", ""}, {"/var/log/opensm.log", "/opensm.log"}};

static const char *const REDIRECTED[] = {"/sys/class/infiniband", "/sys/class/misc/rdma_cm", DEVICES,
                                         "/proc/sys/kernel/hostname", "/proc/sys/kernel/random/boot_id"};

/* Until a program has been in the tree, its relative paths cannot lead there. */
static bool has_seen_tree;

static const char *after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static void refresh(const char *path_in_tree) {
    int saved = errno;
    has_seen_tree = true;
    call_fabric(OP_PATH, -1, path_in_tree, strlen(path_in_tree), 0);
    errno = saved;
}

static bool locate(int directory, char *buffer) {
    char link[32];
    snprintf(link, sizeof link, directory == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/%d", directory);
    int saved = errno;
    ssize_t length = REAL(readlink)(link, buffer, SHORT_PATH - 1);
    errno = saved;
    buffer[length < 0 ? 0 : length] = '\0';
    return after(buffer, this_host()->tree) != NULL;
}

__attribute__((constructor)) static void check_working_directory(void) {
    char buffer[SHORT_PATH];
    const char *directory = getenv("PWD");
    if (this_host() && directory && (after(directory, "/sys/") || after(directory, this_host()->tree))) {
        has_seen_tree = locate(AT_FDCWD, buffer);
    }
}

const char *own_state(const char *path, char *buffer) {
    const struct host *host = this_host();
    __asm__("" : "+r"(path));
    for (size_t i = 0; host && path && i < sizeof STATE / sizeof *STATE; i++) {
        const char *rest = after(path, STATE[i].path);
        if (rest && (!*rest || *rest == '/') &&
            snprintf(buffer, SHORT_PATH, "%s%s%s", host->tree, STATE[i].in_tree, rest) < SHORT_PATH) {
            refresh("/");
            return buffer;
        }
    }
    return path;
}

static const char *redirect(int directory, const char *path, char *buffer) {
    const struct host *host = this_host();
    /* libc declares that a path is never null, yet some programs rely on EFAULT. */
    __asm__("" : "+r"(path));
    if (!host || !path) {
        return path;
    }
    if (path[0] != '/') {
        if (has_seen_tree && locate(directory, buffer)) {
            size_t used = strlen(buffer);
            snprintf(buffer + used, SHORT_PATH - used, "/%s", path);
            refresh(after(buffer, host->tree));
        }
        return path;
    }
    for (size_t i = 0; i < sizeof REDIRECTED / sizeof *REDIRECTED; i++) {
        if (after(path, REDIRECTED[i]) && snprintf(buffer, SHORT_PATH, "%s%s", host->tree, path) < SHORT_PATH) {
            refresh(path);
            return buffer;
        }
    }
    if (after(path, host->tree)) {
        refresh(after(path, host->tree));
    }
    return own_state(path, buffer);
}

static int open_anything(int directory, const char *path, int flags, mode_t mode) {
    char buffer[SHORT_PATH];
    const char *real = redirect(directory, path, buffer);
    const char *device = real == buffer ? after(path, DEVICES "/") : NULL;
    if (device && device[0] && !(flags & (O_PATH | O_DIRECTORY))) {
        return call_fabric(OP_OPEN, -1, device, strlen(device), flags);
    }
    int fd = directory == AT_FDCWD ? REAL(open)(real, flags, mode) : REAL(openat)(directory, real, flags, mode);
    /* The number is in use here only if its last file was closed behind libc's back. */
    forget(fd);
    return fd;
}

#define MODE(flags)                                                                                                    \
    ({                                                                                                                 \
        va_list arguments;                                                                                             \
        va_start(arguments, flags);                                                                                    \
        mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(arguments, mode_t) : 0;                                        \
        va_end(arguments);                                                                                             \
        mode;                                                                                                          \
    })

EXPORT int open(const char *path, int flags, ...) {
    return open_anything(AT_FDCWD, path, flags, MODE(flags));
}

EXPORT int openat(int directory, const char *path, int flags, ...) {
    return open_anything(directory, path, flags, MODE(flags));
}

EXPORT int __open_2(const char *path, int flags) {
    return open_anything(AT_FDCWD, path, flags, 0);
}

EXPORT int __openat_2(int directory, const char *path, int flags) {
    return open_anything(directory, path, flags, 0);
}

EXPORT int open64(const char *path, int flags, ...) __attribute__((alias("open")));
EXPORT int openat64(int directory, const char *path, int flags, ...) __attribute__((alias("openat")));
EXPORT int __open64_2(const char *path, int flags) __attribute__((alias("__open_2")));
EXPORT int __openat64_2(int directory, const char *path, int flags) __attribute__((alias("__openat_2")));

/* Defines a function that redirects its parameter `path`, which is relative to `directory`, and passes all on. */
#define WRAP_AT(directory, type, name, parameters, arguments)                                                          \
    EXPORT type name parameters {                                                                                      \
        char buffer[SHORT_PATH];                                                                                       \
        path = redirect(directory, path, buffer);                                                                      \
        return REAL(name) arguments;                                                                                   \
    }
#define WRAP(...) WRAP_AT(AT_FDCWD, __VA_ARGS__)

typedef const char *text;

static bool is_device(text path) {
    __asm__("" : "+r"(path));
    return this_host() && path && after(path, DEVICES "/");
}

/* opa-fm holds its issm device as a stream. */
static FILE *open_stream(text path, text mode) {
    int fd = open_anything(AT_FDCWD, path, O_RDWR | (strchr(mode, 'e') ? O_CLOEXEC : 0), 0);
    return fd < 0 ? NULL : fdopen(fd, mode);
}

/* The functions that exist a second time with 64 in their names. */
#define WRAP_SIZED(n)                                                                                                  \
    EXPORT FILE *fopen##n(text path, text mode) {                                                                      \
        char buffer[SHORT_PATH];                                                                                       \
        return is_device(path) ? open_stream(path, mode) : REAL(fopen##n)(redirect(AT_FDCWD, path, buffer), mode);     \
    }                                                       \
    WRAP(int, stat##n, (text path, struct stat##n *out), (path, out))                                                  \
    WRAP(int, lstat##n, (text path, struct stat##n *out), (path, out))                                                 \
    WRAP_AT(at, int, fstatat##n, (int at, text path, struct stat##n *out, int flags), (at, path, out, flags))          \
    WRAP(int, glob##n, (text path, int flags, int (*failed)(text, int), glob##n##_t *out), (path, flags, failed, out)) \
    WRAP(int, scandir##n,                                                                                              \
         (text path, struct dirent##n ***out, int (*keep)(const struct dirent##n *),                                   \
          int (*order)(const struct dirent##n **, const struct dirent##n **)),                                         \
         (path, out, keep, order))                                                                                     \
    EXPORT int __xstat##n(int version, text path, struct stat##n *out) {                                               \
        return (void)version, stat##n(path, out);                                                                      \
    }                                                                                                                  \
    EXPORT int __lxstat##n(int version, text path, struct stat##n *out) {                                              \
        return (void)version, lstat##n(path, out);                                                                     \
    }

WRAP_SIZED()
WRAP_SIZED(64)
WRAP(DIR *, opendir, (text path), (path))
WRAP(int, chdir, (text path), (path))
WRAP(int, access, (text path, int mode), (path, mode))
WRAP(int, eaccess, (text path, int mode), (path, mode))
WRAP(int, euidaccess, (text path, int mode), (path, mode))
WRAP(ssize_t, readlink, (text path, char *out, size_t size), (path, out, size))
WRAP(char *, realpath, (text path, char *out), (path, out))
WRAP(char *, __realpath_chk, (text path, char *out, size_t size), (path, out, size))
WRAP(char *, canonicalize_file_name, (text path), (path))
WRAP(ssize_t, getxattr, (text path, text name, void *out, size_t size), (path, name, out, size))
WRAP(ssize_t, lgetxattr, (text path, text name, void *out, size_t size), (path, name, out, size))
WRAP(ssize_t, listxattr, (text path, char *out, size_t size), (path, out, size))
WRAP(ssize_t, llistxattr, (text path, char *out, size_t size), (path, out, size))
WRAP_AT(at, int, faccessat, (int at, text path, int mode, int flags), (at, path, mode, flags))
WRAP_AT(at, ssize_t, readlinkat, (int at, text path, char *out, size_t size), (at, path, out, size))
WRAP_AT(at, int, statx, (int at, text path, int flags, unsigned mask, struct statx *out), (at, path, flags, mask, out))

EXPORT int unlink(const char *path) {
    char buffer[SHORT_PATH];
    return REAL(unlink)(own_state(path, buffer));
}

EXPORT int mkdir(const char *path, mode_t mode) {
    char buffer[SHORT_PATH];
    return REAL(mkdir)(own_state(path, buffer), mode);
}

EXPORT int chmod(const char *path, mode_t mode) {
    char buffer[SHORT_PATH];
    return REAL(chmod)(own_state(path, buffer), mode);
}

EXPORT int mkstemp(char *template) {
    char buffer[SHORT_PATH];
    if (own_state(template, buffer) == template) {
        return REAL(mkstemp)(template);
    }
    int fd = REAL(mkstemp)(buffer);
    size_t random = strlen("XXXXXX");
    memcpy(template + strlen(template) - random, buffer + strlen(buffer) - random, random);
    return fd;
}
