#include "check.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// One defect in a loop would otherwise bury its own first message.
enum { MAX_FAILURES = 60, WATCHDOG_PERIOD_MS = 250 };

static pthread_mutex_t step_lock = PTHREAD_MUTEX_INITIALIZER;
static char step[200] = "start";
static _Atomic int64_t deadline_ms;
static const char *_Atomic awaited;
static atomic_int failures;
static bool uses_timer;
static timer_t timer;

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t) now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void report(const char *format, va_list arguments) {
    char cause[300];
    vsnprintf(cause, sizeof cause, format, arguments);
    pthread_mutex_lock(&step_lock);
    fprintf(stderr, "FAILED %s: %s\n", step, cause);
    pthread_mutex_unlock(&step_lock);
}

static void check_deadline(int signal) {
    (void) signal;
    const char *what = awaited;
    require(now_ms() < deadline_ms, "timed out waiting for %s", what ? what : "a call to return");
}

static void *watch_deadline(void *unused) {
    for (;;) {
        sleep_ms(WATCHDOG_PERIOD_MS);
        check_deadline(0);
    }
    return unused;
}

// The timer first fires at the deadline, so it interrupts no call before that.
static void set_deadline(int64_t ms) {
    deadline_ms = ms;
    struct itimerspec when = {.it_value = {.tv_sec = ms / 1000 + 1}};
    if (uses_timer) {
        timer_settime(timer, TIMER_ABSTIME, &when, NULL);
    }
}

void start_watchdog(void) {
    uses_timer = getenv("VERBS_CHECK_THREAD") == NULL;
    pthread_t thread;
    signal(SIGALRM, check_deadline);
    require_success("starting the watchdog", uses_timer ? timer_create(CLOCK_MONOTONIC, NULL, &timer)
                                                        : pthread_create(&thread, NULL, watch_deadline, NULL));
    set_deadline(now_ms() + DEADLINE_SECONDS * 1000);
}

void begin_step(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&step_lock);
    vsnprintf(step, sizeof step, format, arguments);
    pthread_mutex_unlock(&step_lock);
    va_end(arguments);
    set_deadline(now_ms() + DEADLINE_SECONDS * 1000);
}

void extend_deadline(int seconds) {
    set_deadline(deadline_ms + seconds * 1000);
}

void waiting_for(const char *what) {
    awaited = what;
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}

bool expect(bool holds, const char *format, ...) {
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        report(format, arguments);
        va_end(arguments);
        require(++failures < MAX_FAILURES, "too many failures to go on");
    }
    return holds;
}

bool expect_equal(const char *what, uint64_t actual, uint64_t expected) {
    return expect(actual == expected, "%s is %" PRIu64 " (%#" PRIx64 "), expected %" PRIu64 " (%#" PRIx64 ")",
                  what, actual, actual, expected, expected);
}

bool expect_error(const char *what, int actual, int expected) {
    return expect(actual == expected, "%s gave error %d (%s), expected %d (%s)",
                  what, actual, strerror(actual), expected, strerror(expected));
}

int failure_count(void) {
    return failures;
}

void require(bool holds, const char *format, ...) {
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        report(format, arguments);
        va_end(arguments);
        // Exit handlers could hang on the very thing that failed.
        _exit(EXIT_FAILURE);
    }
}

void require_success(const char *call, int error) {
    if (error != 0) {
        // Some calls return the error number, and some -1 with errno set.
        require(false, "%s: %s", call, strerror(error == -1 ? errno : abs(error)));
    }
}

void *require_created(const char *call, void *object) {
    require_success(call, object ? 0 : -1);
    return object;
}

size_t capped_size(size_t size) {
    const char *setting = getenv("VERBS_CHECK_MAX_BYTES");
    if (!setting) {
        return size;
    }
    char *end;
    size_t cap = strtoull(setting, &end, 10);
    require(*end == '\0' && cap >= 2, "VERBS_CHECK_MAX_BYTES must be a number, at least 2");
    return size < cap ? size : cap;
}

// SplitMix64, which gives good numbers even from consecutive seeds.
uint64_t random_below(uint64_t *seed, uint64_t bound) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % bound;
}

void sleep_ms(int milliseconds) {
    usleep(milliseconds * 1000);
}
