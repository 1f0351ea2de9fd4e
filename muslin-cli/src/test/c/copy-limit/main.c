/* The rate, in bytes a second, at which a third process can move messages of one size between two others: a read and a
 * write for each message. Any design that copies twice through the kernel, message by message, is bound by it. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: copy-limit BYTES\n");
        return 2;
    }
    size_t size = strtoul(argv[1], NULL, 10);
    size_t pages = (size + 4095) / 4096 * 4096;
    struct iovec theirs = {aligned_alloc(4096, pages), size}, ours = {aligned_alloc(4096, pages), size};
    pid_t ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = fork();
        if (ends[i] == 0) {
            memset(theirs.iov_base, i + 1, size);
            sleep(10);
            return 0;
        }
    }
    usleep(100000);
    long messages = 0;
    double start = seconds();
    while (seconds() - start < 1 && process_vm_readv(ends[0], &ours, 1, &theirs, 1, 0) == (ssize_t)size &&
           process_vm_writev(ends[1], &ours, 1, &theirs, 1, 0) == (ssize_t)size) {
        messages++;
    }
    double elapsed = seconds() - start;
    kill(ends[0], SIGKILL);
    kill(ends[1], SIGKILL);
    printf("%.0f\n", messages * size / elapsed);
    return elapsed < 1;
}
