/* Preloaded, this gives a program an idle second thread, so that the fabric copies its pages through the kernel. */
#include <pthread.h>
#include <unistd.h>

static void *idle(void *unused) {
    for (;;) {
        pause();
    }
    return unused;
}

__attribute__((constructor)) static void start(void) {
    pthread_create(&(pthread_t){0}, NULL, idle, NULL);
}
