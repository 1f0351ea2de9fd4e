// Messages that arrive before a receive has been posted.
#include "cases.h"
#include "pattern.h"
#include "peer.h"
#include "work.h"

enum { RECEIVE_DELAY_MS = 50, MESSAGE_ID = 1, LONGEST_MESSAGE = 5000 };

// Returns once the client has posted its message.
static struct endpoint *send_too_early(const struct buffer *buffer, enum ibv_wr_opcode opcode, size_t size,
                                       uint8_t rnr_retry) {
    begin_step("%s of %zu bytes with no receive, rnr_retry %d", opcode_name(opcode), size, rnr_retry);
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.rnr_retry = rnr_retry;
    struct endpoint *endpoint = endpoint_to_peer(&options);
    fill_guard(buffer->bytes, buffer->size);
    struct remote_memory remote = buffer_exchange(buffer);
    if (is_client()) {
        fill_pattern(buffer->bytes, size, size, 0);
        post_one(endpoint, make_request(opcode, MESSAGE_ID, buffer_part(buffer, 0, size), remote));
    }
    peer_barrier();
    return endpoint;
}

static void check_late_receive(const struct buffer *buffer, enum ibv_wr_opcode opcode, size_t size) {
    struct endpoint *endpoint = send_too_early(buffer, opcode, size, ENDLESS_RNR_RETRY);
    sleep_ms(RECEIVE_DELAY_MS);
    expect_no_completion(endpoint->send_cq);
    peer_barrier();
    if (is_client()) {
        await_sent(endpoint, opcode, MESSAGE_ID);
    } else {
        post_receive(endpoint, MESSAGE_ID, buffer_part(buffer, 0, size));
        // Catches a retry that is delivered as a second message.
        post_receive(endpoint, MESSAGE_ID + 1, buffer_part(buffer, 0, size));
        await_received(endpoint, opcode, MESSAGE_ID, size);
        expect_pattern("the message", buffer->bytes, size, size, 0);
    }
    peer_barrier();
    sleep_ms(QUIET_MS);
    expect_no_completion(endpoint->receive_cq);
    endpoint_destroy(endpoint);
}

static void check_retries_run_out(const struct buffer *buffer, uint8_t rnr_retry) {
    struct endpoint *endpoint = send_too_early(buffer, IBV_WR_SEND, LONGEST_MESSAGE, rnr_retry);
    if (is_client()) {
        await_status(endpoint, endpoint->send_cq, MESSAGE_ID, IBV_WC_RNR_RETRY_EXC_ERR);
    }
    peer_barrier();
    expect_state(endpoint, is_client() ? IBV_QPS_ERR : IBV_QPS_RTS);
    if (!is_client()) {
        expect_guard("the buffer", buffer->bytes, buffer->size);
    }
    endpoint_destroy(endpoint);
}

void check_rnr(void) {
    struct buffer buffer = buffer_create(LONGEST_MESSAGE);
    check_late_receive(&buffer, IBV_WR_SEND, 100);
    check_late_receive(&buffer, IBV_WR_SEND, LONGEST_MESSAGE);
    // Here the last packet is the one refused, so the retry resumes inside the message.
    check_late_receive(&buffer, IBV_WR_RDMA_WRITE_WITH_IMM, LONGEST_MESSAGE - 1);
    check_retries_run_out(&buffer, 0);
    check_retries_run_out(&buffer, 3);
    buffer_destroy(&buffer);
}
