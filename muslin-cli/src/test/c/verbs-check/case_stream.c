// Streams until the test kills one side or the fabric, and checks what the survivor is told.
#include <inttypes.h>
#include <sched.h>

#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "work.h"

enum {
    DEPTH = 16,
    RECEIVE_DEPTH = 2 * DEPTH,
    TIMEOUT_17_MS = 12,
    // Messages are windows on one pattern, so none has to be generated. With a prime number of windows, a slot's
    // next message always differs from its last.
    WINDOWS = 251,
    // The server outlasts the client's deadline, so that only one of them reports it.
    SERVER_GRACE_SECONDS = 2,
};

struct stream {
    enum ibv_wr_opcode opcode;
    size_t message_bytes;
    struct endpoint *endpoint;
    struct buffer pattern;
    struct buffer slots;
    size_t slot_count;
    struct remote_memory remote;
    uint64_t posted;
    uint64_t completed;
    bool post_failed;
    bool completion_failed;
};

static size_t window_offset(uint64_t message) {
    return message % WINDOWS;
}

static size_t slot_offset(const struct stream *stream, uint64_t message) {
    return message % stream->slot_count * stream->message_bytes;
}

static struct ibv_sge slot_of(const struct stream *stream, uint64_t message) {
    return buffer_part(&stream->slots, slot_offset(stream, message), stream->message_bytes);
}

static void require_message(const struct stream *stream, const struct ibv_wc *completion) {
    uint64_t message = stream->completed;
    require(expect_equal("byte_len", completion->byte_len, stream->message_bytes)
                && expect_bytes("the message", stream->slots.bytes + slot_offset(stream, message),
                                stream->pattern.bytes + window_offset(message), stream->message_bytes),
            "message %" PRIu64 " completed successfully with wrong data", message);
}

// Each request completes once and in order: successes, then one failure of any kind, then only flushes.
static void account_for(struct stream *stream, const struct ibv_wc *completion, bool delivers_data) {
    enum ibv_wc_status expected = stream->completion_failed ? IBV_WC_WR_FLUSH_ERR : completion->status;
    if (completion->status != IBV_WC_SUCCESS && !stream->completion_failed) {
        say("status %s", status_name(completion->status));
        begin_step("after the first failed completion");
        stream->completion_failed = true;
    }
    // The rxe provider queues a request before it rings the doorbell, so one whose post failed may complete too.
    expect(stream->completed < stream->posted + stream->post_failed, "more completions than requests");
    expect_completion(stream->endpoint, completion, stream->completed, expected);
    if (completion->status == IBV_WC_SUCCESS && delivers_data) {
        require_message(stream, completion);
    }
    stream->completed++;
}

static struct request next_request(const struct stream *stream) {
    uint64_t message = stream->posted;
    if (stream->opcode == IBV_WR_RDMA_READ) {
        return make_request(stream->opcode, message, slot_of(stream, message),
                            remote_at(stream->remote, window_offset(message)));
    }
    struct ibv_sge window = buffer_part(&stream->pattern, window_offset(message), stream->message_bytes);
    return make_request(stream->opcode, message, window, remote_at(stream->remote, slot_offset(stream, message)));
}

static void fill_send_queue(struct stream *stream) {
    while (!stream->post_failed && stream->posted - stream->completed < DEPTH) {
        struct request request = next_request(stream);
        if (try_post(stream->endpoint, &request, 1) == 0) {
            stream->posted++;
        } else {
            say("post failed");
            stream->post_failed = true;
        }
    }
}

static void run_client(struct stream *stream) {
    bool is_read = stream->opcode == IBV_WR_RDMA_READ;
    while (!stream->completion_failed || stream->completed < stream->posted) {
        if (!stream->completion_failed) {
            fill_send_queue(stream);
        }
        if (stream->post_failed && stream->completed >= stream->posted) {
            break;
        }
        struct ibv_wc completion = await_completion(stream->endpoint->send_cq);
        account_for(stream, &completion, is_read);
        if (stream->completed == 1 && !stream->completion_failed) {
            // One-sided traffic is invisible to the server.
            peer_send("", 1);
            say("streaming");
        }
    }
    sleep_ms(QUIET_MS);
    for (struct ibv_wc completion; poll_completion(stream->endpoint->send_cq, &completion);) {
        account_for(stream, &completion, is_read);
    }
}

static void fill_receive_queue(struct stream *stream) {
    for (; !stream->completion_failed && stream->posted - stream->completed < RECEIVE_DEPTH; stream->posted++) {
        post_receive(stream->endpoint, stream->posted, slot_of(stream, stream->posted));
    }
}

static void drain_receives(struct stream *stream) {
    for (struct ibv_wc completion; poll_completion(stream->endpoint->receive_cq, &completion);) {
        account_for(stream, &completion, true);
        fill_receive_queue(stream);
    }
}

static void run_server(struct stream *stream) {
    bool receives = stream->opcode == IBV_WR_SEND;
    extend_deadline(SERVER_GRACE_SECONDS);
    char data_flows;
    peer_receive(&data_flows, 1);
    say("streaming");
    waiting_for("the peer to go");
    while (!peer_has_closed(receives ? 0 : -1)) {
        drain_receives(stream);
        sched_yield();
    }
    drain_receives(stream);
    if (failure_count() == 0) {
        say("peer gone");
    }
}

static void run_stream(enum ibv_wr_opcode opcode) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.mtu = device.port.active_mtu;
    options.timeout = TIMEOUT_17_MS;
    bool is_receiver = opcode == IBV_WR_SEND && !is_client();
    struct stream stream = {
        .opcode = opcode,
        .message_bytes = capped_size(MIB),
        .endpoint = endpoint_to_peer(&options),
        .slot_count = is_receiver ? RECEIVE_DEPTH : DEPTH,
    };
    stream.pattern = buffer_create(stream.message_bytes + WINDOWS);
    stream.slots = buffer_create(stream.slot_count * stream.message_bytes);
    fill_pattern(stream.pattern.bytes, stream.pattern.size, 0, 0);
    if (is_receiver) {
        fill_receive_queue(&stream);
    }
    stream.remote = buffer_exchange(opcode == IBV_WR_RDMA_READ ? &stream.pattern : &stream.slots);
    begin_step("streaming until something fails");
    (is_client() ? run_client : run_server)(&stream);
}

void check_stream_write(void) {
    run_stream(IBV_WR_RDMA_WRITE);
}

void check_stream_send(void) {
    run_stream(IBV_WR_SEND);
}

void check_stream_read(void) {
    run_stream(IBV_WR_RDMA_READ);
}
