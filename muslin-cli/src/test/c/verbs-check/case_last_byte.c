// A program that sees the last byte of a write sees all of it. MPI libraries and perftest rely on this.
#include <sched.h>
#include <string.h>

#include "cases.h"
#include "peer.h"
#include "scatter.h"
#include "work.h"

#define LARGEST_SIZE (4 * MIB)

enum { ROUNDS = 630, SIZE_CLASSES = 22, LOOKS_PER_YIELD = 2000, CACHE_LINE = 64 };

// Cycles through the powers of two from 2 B to 4 MiB, exactly at first and then with lengths between them.
static size_t size_of_round(uint64_t round) {
    size_t power = (size_t) 2 << round % SIZE_CLASSES;
    uint64_t seed = round;
    return capped_size(round < SIZE_CLASSES ? power : power - random_below(&seed, power / 2));
}

static void await_byte(const uint8_t *byte) {
    waiting_for("the last byte");
    // Yielding after every look would give a late byte the time to arrive unnoticed.
    for (unsigned looks = 1; __atomic_load_n(byte, __ATOMIC_ACQUIRE) == GUARD; looks++) {
        if (looks % LOOKS_PER_YIELD == 0) {
            sched_yield();
        }
    }
    waiting_for(NULL);
}

// Backwards, because a copy that is still under way finishes with the end.
static void expect_all_arrived(const uint8_t *bytes, const uint8_t *expected, size_t size) {
    for (size_t end = size; end > 0;) {
        size_t start = end > CACHE_LINE ? end - CACHE_LINE : 0;
        if (memcmp(bytes + start, expected + start, end - start) != 0) {
            expect(false, "bytes %zu to %zu were wrong when the last byte had arrived", start, end - 1);
            return;
        }
        end = start;
    }
}

static void watch_write(const struct scatter *target, uint8_t *expected, size_t size, uint64_t round) {
    const uint8_t *bytes = target->start + scatter_first_offset(target);
    scatter_clear(target);
    fill_pattern(expected, size, round, 0);
    peer_barrier();
    await_byte(bytes + size - 1);
    expect_all_arrived(bytes, expected, size);
    peer_barrier();
    expect_scattered(target, round);
}

static void send_write(struct endpoint *endpoint, const struct buffer *source, struct remote_memory target,
                       size_t size, uint64_t round) {
    fill_pattern(source->bytes, size, round, 0);
    peer_barrier();
    post_one(endpoint, make_request(IBV_WR_RDMA_WRITE, round, buffer_part(source, 0, size), target));
    await_sent(endpoint, IBV_WR_RDMA_WRITE, round);
    peer_barrier();
}

void check_last_byte(void) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.mtu = device.port.active_mtu;
    struct endpoint *endpoint = endpoint_to_peer(&options);
    struct buffer buffer = buffer_create(capped_size(LARGEST_SIZE) + SCATTER_OVERHEAD);
    struct remote_memory remote = buffer_exchange(&buffer);
    uint8_t *expected = map_memory(LARGEST_SIZE);
    for (uint64_t round = 0; round < ROUNDS; round++) {
        size_t size = size_of_round(round);
        begin_step("round %d, write of %zu bytes", (int) round, size);
        struct scatter target = scatter_plan(&buffer, size, 1, round);
        if (is_client()) {
            send_write(endpoint, &buffer, remote_at(remote, scatter_first_offset(&target)), size, round);
        } else {
            watch_write(&target, expected, size, round);
        }
    }
    unmap_memory(expected, LARGEST_SIZE);
    buffer_destroy(&buffer);
    endpoint_destroy(endpoint);
}
