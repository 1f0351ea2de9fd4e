// Programs that fork, run other programs, juggle their descriptors and use threads.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "pair.h"

enum { THREADS = 8, ROUNDS = 200, SLOT_BYTES = PAIR_BYTES / THREADS, HIGH_DESCRIPTOR = 700, DESCRIPTORS = 1024 };

static void exercise_new_pair(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    pair_exercise(&pair);
    pair_destroy(&pair);
}

static pid_t fork_watched(void) {
    pid_t child = fork();
    require_success("fork", child < 0 ? -1 : 0);
    if (child == 0) {
        start_watchdog();
    }
    return child;
}

static void expect_clean_exit(pid_t child) {
    int status;
    require(waitpid(child, &status, 0) == child, "the child is missing");
    expect_equal("the child's wait status", status, 0);
}

// An inherited region still means the parent's pages, so the child registers its own.
static void work_as_child(struct pair inherited) {
    inherited.near = buffer_create(PAIR_BYTES);
    inherited.far = buffer_create(PAIR_BYTES);
    pair_exercise(&inherited);
    buffer_destroy(&inherited.near);
    buffer_destroy(&inherited.far);
    exercise_new_pair();
}

void check_fork(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    pair_exercise(&pair);
    pid_t child = fork_watched();
    if (child == 0) {
        work_as_child(pair);
        _exit(failure_count());
    }
    expect_clean_exit(child);
    begin_step("the parent, after its child has ended");
    pair_exercise(&pair);
    pair_destroy(&pair);
}

void check_orphan(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    pid_t parent = getpid();
    if (fork_watched() == 0) {
        while (getppid() == parent) {
            sleep_ms(1);
        }
        // Time for the device to notice.
        sleep_ms(5 * QUIET_MS);
        work_as_child(pair);
        say("the orphan had %d failures", failure_count());
    }
}

static _Noreturn void become_another_check(void) {
    execl("/proc/self/exe", "verbs-check", "dup", NULL);
    _exit(EXIT_FAILURE);
}

void check_spawn(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    pair_exercise(&pair);
    pid_t child = fork_watched();
    if (child == 0) {
        become_another_check();
    }
    pair_exercise(&pair);
    expect_clean_exit(child);
    expect_equal("the status from system()", system("/proc/$PPID/exe dup"), 0);
    pair_exercise(&pair);
    pair_destroy(&pair);
}

void check_exec(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    pair_exercise(&pair);
    require(failure_count() == 0, "exec would hide these failures");
    become_another_check();
}

static void replace_descriptor(struct pair *pair, const char *call, int copy) {
    begin_step("the device through a descriptor from %s", call);
    require_success(call, copy < 0 ? -1 : 0);
    require_success("close", close(device.context->cmd_fd));
    device.context->cmd_fd = copy;
    pair_exercise(pair);
    exercise_new_pair();
}

void check_dup(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    replace_descriptor(&pair, "dup", dup(device.context->cmd_fd));
    replace_descriptor(&pair, "fcntl", fcntl(device.context->cmd_fd, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR));
    // Sooner or later this lands on any descriptor that a library keeps for itself.
    for (int target = HIGH_DESCRIPTOR - 1; target > HIGH_DESCRIPTOR / 2; target--) {
        require_success("close", close(dup2(device.context->cmd_fd, target)));
    }
    replace_descriptor(&pair, "dup2", dup2(device.context->cmd_fd, HIGH_DESCRIPTOR + 1));
    pair_destroy(&pair);
}

static void abandon_a_pair(void) {
    struct pair pair = pair_create(&DEFAULT_OPTIONS);
    pair_exercise(&pair);
}

void check_close_all(void) {
    abandon_a_pair();
    for (int descriptor = STDERR_FILENO + 1; descriptor < DESCRIPTORS; descriptor++) {
        close(descriptor);
    }
    begin_step("after closing every descriptor in turn");
    device_open(0);
    abandon_a_pair();
    closefrom(STDERR_FILENO + 1);
    begin_step("after closefrom");
    device_open(0);
    exercise_new_pair();
}

static struct pair shared;
static atomic_int completions[THREADS];

// Each thread writes its own slot through the shared QP, and reaps whichever completions it finds.
static void *post_and_poll(void *argument) {
    size_t self = (uintptr_t) argument, slot = self * SLOT_BYTES;
    exercise_new_pair();
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t message = round * THREADS + self;
        fill_pattern(shared.near.bytes + slot, SLOT_BYTES, message, 0);
        post_one(shared.requester, make_request(IBV_WR_RDMA_WRITE, self, buffer_part(&shared.near, slot, SLOT_BYTES),
                                                remote_at(buffer_as_remote(&shared.far), slot)));
        for (struct ibv_wc found; completions[self] == round; sched_yield()) {
            if (poll_completion(shared.requester->send_cq, &found)) {
                require(found.status == IBV_WC_SUCCESS, "a write ended with %s", status_name(found.status));
                completions[found.wr_id]++;
            }
        }
        expect_pattern("a thread's slot", shared.far.bytes + slot, SLOT_BYTES, message, 0);
    }
    return NULL;
}

void check_threads(void) {
    shared = pair_create(&DEFAULT_OPTIONS);
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        require_success("pthread_create", pthread_create(&threads[i], NULL, post_and_poll, (void *) i));
    }
    for (int i = 0; i < THREADS; i++) {
        require_success("pthread_join", pthread_join(threads[i], NULL));
        expect_equal("a thread's completions", completions[i], ROUNDS);
    }
    expect_no_completion(shared.requester->send_cq);
    pair_destroy(&shared);
}
