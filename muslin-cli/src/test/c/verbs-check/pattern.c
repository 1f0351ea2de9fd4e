#include "pattern.h"

#include <string.h>

#define EVERY_BYTE(value) (0x0101010101010101 * (uint64_t) (value))

enum { WORD = sizeof(uint64_t), CHUNK = 4096 };

static uint64_t pattern_word(uint64_t message, uint64_t index) {
    uint64_t word = (index + 1) * 0x9e3779b97f4a7c15 + (message + 1) * 0xd1342543de82ef95;
    word ^= word >> 29;
    // Flips the top bit of each byte that equals the guard.
    uint64_t difference = word ^ EVERY_BYTE(GUARD);
    return word ^ ~(((difference & EVERY_BYTE(0x7f)) + EVERY_BYTE(0x7f)) | difference | EVERY_BYTE(0x7f));
}

void fill_pattern(uint8_t *bytes, size_t length, uint64_t message, size_t offset) {
    for (size_t done = 0; done < length;) {
        size_t within_word = (offset + done) % WORD;
        uint64_t word = pattern_word(message, (offset + done) / WORD);
        if (within_word == 0 && length - done >= WORD) {
            memcpy(bytes + done, &word, WORD);
            done += WORD;
        } else {
            bytes[done++] = ((uint8_t *) &word)[within_word];
        }
    }
}

void fill_guard(uint8_t *bytes, size_t length) {
    memset(bytes, GUARD, length);
}

static bool expect_part(const char *what, const uint8_t *bytes, const uint8_t *expected, size_t length, size_t offset) {
    if (memcmp(bytes, expected, length) == 0) {
        return true;
    }
    for (size_t i = 0; i < length; i++) {
        uint8_t actual = bytes[i];
        if (actual != expected[i]) {
            return expect(false, "%s: byte %zu is 0x%02x%s, expected 0x%02x",
                          what, offset + i, actual, actual == GUARD ? " (never written)" : "", expected[i]);
        }
    }
    return expect(false, "%s: bytes from %zu on were still changing", what, offset);
}

bool expect_bytes(const char *what, const uint8_t *bytes, const uint8_t *expected, size_t length) {
    return expect_part(what, bytes, expected, length, 0);
}

static size_t chunk_of(size_t remaining) {
    return remaining < CHUNK ? remaining : CHUNK;
}

bool expect_pattern(const char *what, const uint8_t *bytes, size_t length, uint64_t message, size_t offset) {
    uint8_t expected[CHUNK];
    bool holds = true;
    for (size_t done = 0; holds && done < length; done += CHUNK) {
        fill_pattern(expected, chunk_of(length - done), message, offset + done);
        holds = expect_part(what, bytes + done, expected, chunk_of(length - done), offset + done);
    }
    return holds;
}

bool expect_guard(const char *what, const uint8_t *bytes, size_t length) {
    uint8_t expected[CHUNK];
    fill_guard(expected, chunk_of(length));
    bool holds = true;
    for (size_t done = 0; holds && done < length; done += CHUNK) {
        holds = expect_part(what, bytes + done, expected, chunk_of(length - done), done);
    }
    return holds;
}
