// The bytes that messages carry, and the guard bytes that surround them.
#pragma once

#include "check.h"

enum {
    // No pattern holds this byte, so even a missing one-byte message shows.
    GUARD = 0xa5,
    // More than a packet, so that a whole stray packet lands inside it.
    GUARD_MARGIN = 4352,
};

// `offset` is the place of the first of these bytes within the message.
void fill_pattern(uint8_t *bytes, size_t length, uint64_t message, size_t offset);
bool expect_pattern(const char *what, const uint8_t *bytes, size_t length, uint64_t message, size_t offset);

void fill_guard(uint8_t *bytes, size_t length);
bool expect_guard(const char *what, const uint8_t *bytes, size_t length);

bool expect_bytes(const char *what, const uint8_t *bytes, const uint8_t *expected, size_t length);
