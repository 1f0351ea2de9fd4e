#include "scatter.h"

enum { MAX_GAP = 100 };

static uint8_t *bytes_of(const struct ibv_sge *entry) {
    return (uint8_t *) (uintptr_t) entry->addr;
}

struct scatter scatter_plan(const struct buffer *buffer, size_t length, int count, uint64_t seed) {
    struct scatter scatter = {.count = count, .start = buffer->bytes};
    int empty_entry = count >= 3 ? (int) random_below(&seed, count) : -1;
    int last_filled_entry = empty_entry == count - 1 ? count - 2 : count - 1;
    size_t offset = GUARD_MARGIN, remaining = length;
    for (int i = 0; i < count; i++) {
        size_t piece = i == empty_entry ? 0 : i == last_filled_entry ? remaining : random_below(&seed, remaining + 1);
        offset = (offset + 1 + random_below(&seed, MAX_GAP)) | 1;
        scatter.entries[i] = buffer_part(buffer, offset, piece);
        offset += piece;
        remaining -= piece;
    }
    require(offset + GUARD_MARGIN <= buffer->size, "the buffer is too small for %zu scattered bytes", length);
    scatter.end = buffer->bytes + offset + GUARD_MARGIN;
    return scatter;
}

size_t scatter_first_offset(const struct scatter *scatter) {
    return bytes_of(&scatter->entries[0]) - scatter->start;
}

void scatter_clear(const struct scatter *scatter) {
    fill_guard(scatter->start, scatter->end - scatter->start);
}

void scatter_fill(const struct scatter *scatter, uint64_t message) {
    size_t offset = 0;
    for (int i = 0; i < scatter->count; i++) {
        fill_pattern(bytes_of(&scatter->entries[i]), scatter->entries[i].length, message, offset);
        offset += scatter->entries[i].length;
    }
}

void expect_scattered(const struct scatter *scatter, uint64_t message) {
    const uint8_t *gap = scatter->start;
    size_t offset = 0;
    for (int i = 0; i < scatter->count; i++) {
        const uint8_t *bytes = bytes_of(&scatter->entries[i]);
        size_t length = scatter->entries[i].length;
        expect_guard(i == 0 ? "the guard before the message" : "a gap between entries", gap, bytes - gap);
        expect_pattern("the message", bytes, length, message, offset);
        gap = bytes + length;
        offset += length;
    }
    expect_guard("the guard after the message", gap, scatter->end - gap);
}
