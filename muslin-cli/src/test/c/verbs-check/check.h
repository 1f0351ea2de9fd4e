// Reporting, the deadline, and the small helpers that every case shares.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t) 1024)
#define MIB (1024 * KIB)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))

enum {
    DEADLINE_SECONDS = 30,
    // How long to watch for something that must not happen.
    QUIET_MS = 20,
};

// Ends the process when a step outlasts its deadline. It also catches a verb that hangs.
void start_watchdog(void);
// Names what is being checked, for the failure messages, and restarts the deadline.
void begin_step(const char *format, ...) PRINTF_LIKE(1);
void extend_deadline(int seconds);
// Tells the watchdog what to blame; NULL once the wait is over.
void waiting_for(const char *what);

// Prints a line that a test may be waiting for.
void say(const char *format, ...) PRINTF_LIKE(1);
// Records a failure and goes on, so that one run shows every difference.
bool expect(bool holds, const char *format, ...) PRINTF_LIKE(2);
bool expect_equal(const char *what, uint64_t actual, uint64_t expected);
bool expect_error(const char *what, int actual, int expected);
int failure_count(void);

// These end the process: the run cannot go on without what they check.
void require(bool holds, const char *format, ...) PRINTF_LIKE(2);
void require_success(const char *call, int error);
void *require_created(const char *call, void *object);

// The size, or VERBS_CHECK_MAX_BYTES if that is lower.
size_t capped_size(size_t size);
// Both sides draw the same numbers from the same seed, which saves exchanging them.
uint64_t random_below(uint64_t *seed, uint64_t bound);
int64_t now_ms(void);
void sleep_ms(int milliseconds);
