// Registered memory stays the program's private memory, though the fabric may map its pages too.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "pair.h"

enum { PAGE = 4096, BLOCK_BYTES = 1024 * 1024, ROUNDS = 20 };

static bool is_shared(const void *address) {
    FILE *maps = require_created("fopen", fopen("/proc/self/maps", "r"));
    unsigned long start, end;
    char rights[5];
    bool shared = false;
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3) {
        shared |= (uintptr_t) address >= start && (uintptr_t) address < end && rights[3] == 's';
    }
    fclose(maps);
    return shared;
}

static struct buffer registered(void *bytes, size_t size) {
    return (struct buffer) {bytes, size, register_memory(device.pd, bytes, size, ALL_RIGHTS)};
}

static void exercise_through(struct pair *pair, struct buffer far) {
    struct buffer usual = pair->far;
    pair->far = far;
    pair_exercise(pair);
    pair_transfer(pair, IBV_WR_RDMA_WRITE, PAIR_BYTES);
    pair->far = usual;
}

static void fork_copies(struct pair *pair) {
    begin_step("a child gets a copy");
    int go[2], status;
    require_success("pipe", pipe(go));
    fill_pattern(pair->far.bytes, PAIR_BYTES, 1, 0);
    require_success("mprotect", mprotect(pair->far.bytes, PAGE, PROT_NONE));
    pid_t child = fork();
    require_success("mprotect", mprotect(pair->far.bytes, PAGE, PROT_READ | PROT_WRITE));
    if (child == 0) {
        require(read(go[0], &status, 1) == 1, "the parent has gone");
        expect_pattern("the child's copy", pair->far.bytes, PAIR_BYTES, 1, 0);
        fill_guard(pair->far.bytes, PAIR_BYTES);
        _exit(failure_count());
    }
    pair_transfer(pair, IBV_WR_RDMA_WRITE, PAIR_BYTES);
    require(write(go[1], "", 1) == 1 && waitpid(child, &status, 0) == child && status == 0, "the child failed");
    expect_pattern("the parent's memory", pair->far.bytes, PAIR_BYTES, pair->message, 0);
}

static void expect_discarded_page_zero(uint8_t *bytes) {
    static const uint8_t ZEROS[PAGE];
    fill_guard(bytes, 3 * PAGE);
    require_success("madvise", madvise(bytes + PAGE, PAGE, MADV_DONTNEED));
    expect_guard("the page before", bytes, PAGE);
    expect_bytes("a discarded page", bytes + PAGE, ZEROS, PAGE);
    expect_guard("the page after", bytes + 2 * PAGE, PAGE);
}

static void deregistering_gives_back(struct pair *pair) {
    begin_step("pages that two regions have");
    uint8_t *block = map_memory(BLOCK_BYTES);
    fill_pattern(block, BLOCK_BYTES, 2, 0);
    struct buffer first = registered(block + 100, 2 * PAIR_BYTES);
    struct buffer second = registered(block + PAIR_BYTES + 2 * PAGE, PAIR_BYTES);
    expect(is_shared(block + PAGE) && !is_shared(block), "just the region's whole pages should be shared");
    expect_pattern("registered memory", block, BLOCK_BYTES, 2, 0);
    exercise_through(pair, first);
    deregister_memory(first.mr);
    exercise_through(pair, second);
    fill_pattern(block, BLOCK_BYTES, 3, 0);
    deregister_memory(second.mr);

    begin_step("deregistered pages");
    expect(!is_shared(block + PAGE), "they are still shared");
    block = mremap(block, BLOCK_BYTES, 2 * BLOCK_BYTES, MREMAP_MAYMOVE);
    require(block != MAP_FAILED, "their mapping cannot grow");
    expect_pattern("their contents", block, BLOCK_BYTES, 3, 0);
    unmap_memory(block, 2 * BLOCK_BYTES);
}

static void address_is_reused(struct pair *pair) {
    begin_step("new memory at the address of a region that was never deregistered");
    struct buffer old = buffer_create(PAIR_BYTES);
    require(mmap(old.bytes, PAIR_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == old.bytes,
            "cannot map the pages again");
    struct buffer fresh = registered(old.bytes, PAIR_BYTES);
    exercise_through(pair, fresh);
    deregister_memory(old.mr);
    deregister_memory(fresh.mr);
    expect_pattern("the new memory", fresh.bytes, PAIR_BYTES, pair->message, 0);
}

static atomic_bool counting = true;

// Returns NULL unless a store was lost.
static void *count_in(void *word) {
    volatile uint64_t *counter = word;
    for (uint64_t count = *counter; counting; *counter = ++count) {
        if (*counter != count) {
            return word;
        }
    }
    return NULL;
}

static void other_threads_lose_nothing(void) {
    begin_step("a thread writes while its memory is deregistered and registered");
    struct buffer early = buffer_create(BLOCK_BYTES), late = {map_memory(BLOCK_BYTES), BLOCK_BYTES, NULL};
    expect(is_shared(early.bytes), "the pages should be shared");
    pthread_t threads[2];
    require_success("pthread_create", pthread_create(&threads[0], NULL, count_in, early.bytes));
    require_success("pthread_create", pthread_create(&threads[1], NULL, count_in, late.bytes));
    sleep_ms(QUIET_MS);
    deregister_memory(early.mr);
    for (int round = 0; round < ROUNDS; round++) {
        deregister_memory(registered(late.bytes, BLOCK_BYTES).mr);
    }
    counting = false;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *lost;
        require_success("pthread_join", pthread_join(threads[i], &lost));
        expect(lost == NULL, "a store was lost");
    }
    expect(!is_shared(early.bytes), "the pages are still shared");
    expect_guard("the rest of the memory", early.bytes + PAGE, BLOCK_BYTES - PAGE);
    expect_discarded_page_zero(early.bytes);
}

void check_pages(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    expect(is_shared(pair.far.bytes), "the pages should be shared");
    fork_copies(&pair);

    begin_step("discarding registered pages");
    expect_discarded_page_zero(pair.far.bytes);
    pair_exercise(&pair);

    begin_step("regions on the stack and on the heap");
    uint8_t on_stack[PAIR_BYTES];
    uint8_t *places[] = {on_stack, require_created("malloc", malloc(PAIR_BYTES))};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct buffer buffer = registered(places[i], PAIR_BYTES);
        exercise_through(&pair, buffer);
        deregister_memory(buffer.mr);
        expect_pattern("deregistered memory", places[i], PAIR_BYTES, pair.message, 0);
    }
    free(places[1]);

    deregistering_gives_back(&pair);
    address_is_reused(&pair);
    other_threads_lose_nothing();
    pair_exercise(&pair);
    pair_destroy(&pair);
}
