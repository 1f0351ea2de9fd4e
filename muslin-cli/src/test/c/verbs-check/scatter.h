// A message laid out in a buffer as unaligned pieces, with guard bytes between and around them.
#pragma once

#include "endpoint.h"
#include "pattern.h"

// What a buffer needs beyond the length of the message.
enum { SCATTER_OVERHEAD = 2 * GUARD_MARGIN + 1024 };

struct scatter {
    struct ibv_sge entries[MAX_SCATTER_ENTRIES];
    int count;
    uint8_t *start;
    uint8_t *end;
};

// With three or more entries, one is empty. The same seed gives the same offsets in any buffer.
struct scatter scatter_plan(const struct buffer *buffer, size_t length, int count, uint64_t seed);
size_t scatter_first_offset(const struct scatter *scatter);
// Sets the entries and everything around them to guard bytes.
void scatter_clear(const struct scatter *scatter);
void scatter_fill(const struct scatter *scatter, uint64_t message);
void expect_scattered(const struct scatter *scatter, uint64_t message);
