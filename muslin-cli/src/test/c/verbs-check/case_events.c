// Completion events. The client sends, and both sides watch their channels.
#include <errno.h>
#include <fcntl.h>

#include "cases.h"
#include "channel.h"
#include "peer.h"
#include "work.h"

enum { MESSAGE_BYTES = 32, PING_ROUNDS = 200 };

struct run {
    struct ibv_comp_channel *channel;
    struct endpoint *endpoint;
    struct buffer buffer;
    uint64_t message;
};

static void set_blocking(const struct run *run, bool blocking) {
    int flags = fcntl(run->channel->fd, F_GETFL);
    require_success("fcntl", fcntl(run->channel->fd, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK));
}

static void expect_no_event(const struct run *run) {
    expect(!is_readable(run->channel->fd, QUIET_MS), "the channel is readable, though no event is due");
    set_blocking(run, false);
    expect_error("ibv_get_cq_event", take_event(run->channel) ? 0 : errno, EAGAIN);
    set_blocking(run, true);
}

static void expect_event(const struct run *run, struct ibv_cq *cq) {
    struct ibv_cq *notified = require_created("ibv_get_cq_event", take_event(run->channel));
    expect(notified == cq, "the event names the wrong CQ");
}

static void await_readable(const struct run *run) {
    require(is_readable(run->channel->fd, -1), "poll returned without POLLIN");
}

// The client waits for its completion; the server leaves its own in the queue.
static void start_message(struct run *run, unsigned send_flags) {
    struct ibv_sge bytes = buffer_part(&run->buffer, 0, MESSAGE_BYTES);
    run->message++;
    if (!is_client()) {
        post_receive(run->endpoint, run->message, bytes);
    }
    peer_barrier();
    if (is_client()) {
        struct request request = make_request(IBV_WR_SEND, run->message, bytes, NO_REMOTE_MEMORY);
        request.wr.send_flags |= send_flags;
        post_one(run->endpoint, request);
        await_sent(run->endpoint, IBV_WR_SEND, run->message);
    }
}

static void pass_message(struct run *run, unsigned send_flags) {
    start_message(run, send_flags);
    if (!is_client()) {
        await_received(run->endpoint, IBV_WR_SEND, run->message, MESSAGE_BYTES);
    }
}

// Each side watches the queue in which its end of a message completes.
static struct ibv_cq *watched_cq(const struct run *run) {
    return is_client() ? run->endpoint->send_cq : run->endpoint->receive_cq;
}

static void check_unarmed(struct run *run) {
    begin_step("no event without arming");
    expect_no_event(run);
    pass_message(run, IBV_SEND_SOLICITED);
    expect_no_event(run);
}

static void check_one_event_per_arming(struct run *run) {
    begin_step("one event per arming");
    // Arming again before the event changes nothing.
    arm(watched_cq(run), false);
    arm(watched_cq(run), false);
    expect_no_event(run);
    for (int i = 0; i < 3; i++) {
        pass_message(run, 0);
    }
    await_readable(run);
    expect_event(run, watched_cq(run));
    expect_no_event(run);
    pass_message(run, 0);
    expect_no_event(run);
}

static void check_wakeups(struct run *run) {
    begin_step("a blocked reader wakes and finds the completion");
    for (int round = 0; round < PING_ROUNDS; round++) {
        arm(watched_cq(run), false);
        start_message(run, 0);
        expect_event(run, watched_cq(run));
        if (!is_client()) {
            struct ibv_wc completion;
            require(poll_completion(watched_cq(run), &completion), "the event came before its completion");
            expect_completion(run->endpoint, &completion, run->message, IBV_WC_SUCCESS);
        }
    }
    expect_no_event(run);
}

static void check_solicited_only(struct run *run) {
    begin_step("solicited-only arming ignores other messages");
    arm(watched_cq(run), true);
    pass_message(run, 0);
    expect_no_event(run);

    begin_step("a solicited message notifies the receiver alone");
    pass_message(run, IBV_SEND_SOLICITED);
    if (!is_client()) {
        expect_event(run, watched_cq(run));
    }
    expect_no_event(run);

    begin_step("arming for any completion widens solicited-only");
    arm(watched_cq(run), true);
    arm(watched_cq(run), false);
    pass_message(run, 0);
    expect_event(run, watched_cq(run));
    expect_no_event(run);
}

// Another queue's event stands behind the unread one, and must outlive it.
static void check_destroy_with_unread_event(struct run *run) {
    begin_step("destroying a CQ with an unread event");
    arm(watched_cq(run), false);
    pass_message(run, 0);
    await_readable(run);
    peer_barrier();
    struct endpoint *doomed = run->endpoint;
    run->endpoint = endpoint_to_peer(&doomed->options);
    arm(watched_cq(run), false);
    pass_message(run, 0);
    peer_barrier();
    endpoint_destroy(doomed);
    expect_event(run, watched_cq(run));
    expect_no_event(run);

    begin_step("destroying the CQ of the only unread event");
    arm(watched_cq(run), false);
    pass_message(run, 0);
    await_readable(run);
    peer_barrier();
    endpoint_destroy(run->endpoint);
    expect_no_event(run);
}

void check_events(void) {
    struct run run = {.channel = channel_create(), .buffer = buffer_create(MESSAGE_BYTES)};
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.channel = run.channel;
    run.endpoint = endpoint_to_peer(&options);
    check_unarmed(&run);
    check_one_event_per_arming(&run);
    check_wakeups(&run);
    check_solicited_only(&run);
    check_destroy_with_unread_event(&run);
    channel_destroy(run.channel);
    buffer_destroy(&run.buffer);
}
