// The rules for creating, changing and destroying verbs objects, within one process.
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases.h"
#include "pattern.h"
#include "work.h"

enum { MESSAGE_BYTES = 3000, RECEIVES = 5, SHALLOW_DEPTH = 8 };

struct pair {
    struct endpoint *first;
    struct endpoint *second;
};

static void expect_registration(const char *what, void *bytes, size_t size, unsigned rights, int expected_error) {
    begin_step("registering %s", what);
    struct ibv_mr *mr = ibv_reg_mr(device.pd, bytes, size, rights);
    expect_error("ibv_reg_mr", mr ? 0 : errno, expected_error);
    if (mr) {
        deregister_memory(mr);
    }
}

static void check_registration(void) {
    size_t page = sysconf(_SC_PAGESIZE);
    uint8_t *pages = map_memory(3 * page);
    expect_registration("REMOTE_WRITE without LOCAL_WRITE", pages, page, IBV_ACCESS_REMOTE_WRITE, EINVAL);
    expect_registration("REMOTE_ATOMIC without LOCAL_WRITE", pages, page, IBV_ACCESS_REMOTE_ATOMIC, EINVAL);

    require_success("mprotect", mprotect(pages + page, page, PROT_READ));
    expect_registration("read-only memory to write", pages + page, page, IBV_ACCESS_LOCAL_WRITE, EFAULT);
    expect_registration("one read-only byte to write", pages, page + 1, ALL_RIGHTS, EFAULT);
    expect_registration("read-only memory to read", pages + page, page, IBV_ACCESS_REMOTE_READ, 0);
    expect_registration("several mappings to read", pages, 3 * page, IBV_ACCESS_REMOTE_READ, 0);

    unmap_memory(pages + page, page);
    expect_registration("unmapped memory to write", pages + page, page, IBV_ACCESS_LOCAL_WRITE, EFAULT);
    expect_registration("unmapped memory to read", pages + page, page, 0, EFAULT);
    expect_registration("a range with a hole", pages, 3 * page, IBV_ACCESS_LOCAL_WRITE, EFAULT);
    expect_registration("a range that ends at a hole", pages, page, ALL_RIGHTS, 0);
    unmap_memory(pages, page);
    unmap_memory(pages + 2 * page, page);
}

// Success would free an object that is still needed, so the run could not go on.
static void require_busy(const char *call, int error) {
    expect_error(call, error, EBUSY);
    require(error != 0, "the object is gone");
}

static void check_objects_in_use(void) {
    begin_step("freeing a PD that has a region");
    struct buffer buffer = buffer_create(1);
    require_busy("ibv_dealloc_pd", ibv_dealloc_pd(device.pd));
    buffer_destroy(&buffer);

    begin_step("freeing the PD and the CQs of a QP");
    struct endpoint *endpoint = endpoint_create(&DEFAULT_OPTIONS);
    require_busy("ibv_dealloc_pd", ibv_dealloc_pd(device.pd));
    require_busy("ibv_destroy_cq", ibv_destroy_cq(endpoint->send_cq));
    require_busy("ibv_destroy_cq", ibv_destroy_cq(endpoint->receive_cq));
    endpoint_destroy(endpoint);
}

// A QP whose path leads to itself, brought up as far as `state`.
static struct endpoint *endpoint_in(enum ibv_qp_state state) {
    struct endpoint *endpoint = endpoint_create(&DEFAULT_OPTIONS);
    endpoint->remote = endpoint_address(endpoint);
    for (enum ibv_qp_state next = IBV_QPS_INIT; next <= state && next <= IBV_QPS_RTS; next++) {
        endpoint_move_to(endpoint, next);
    }
    if (state == IBV_QPS_ERR) {
        endpoint_move_to(endpoint, IBV_QPS_ERR);
    }
    return endpoint;
}

static void expect_refused(struct endpoint *endpoint, enum ibv_qp_state from, struct transition transition) {
    expect_error("ibv_modify_qp", ibv_modify_qp(endpoint->qp, &transition.attributes, transition.mask), EINVAL);
    expect_state(endpoint, from);
}

static void check_illegal_transitions(void) {
    static const enum ibv_qp_state illegal[][2] = {
        {IBV_QPS_RESET, IBV_QPS_RTR}, {IBV_QPS_RESET, IBV_QPS_RTS}, {IBV_QPS_INIT, IBV_QPS_RTS},
        {IBV_QPS_RTR, IBV_QPS_INIT}, {IBV_QPS_RTR, IBV_QPS_RTR}, {IBV_QPS_RTS, IBV_QPS_INIT},
        {IBV_QPS_RTS, IBV_QPS_RTR}, {IBV_QPS_ERR, IBV_QPS_INIT}, {IBV_QPS_ERR, IBV_QPS_RTS},
    };
    for (size_t i = 0; i < COUNT_OF(illegal); i++) {
        enum ibv_qp_state from = illegal[i][0], to = illegal[i][1];
        begin_step("moving from state %d to state %d", from, to);
        struct endpoint *endpoint = endpoint_in(from);
        expect_refused(endpoint, from, transition_to(endpoint, to));
        endpoint_destroy(endpoint);
    }
}

static void check_attribute_masks(void) {
    struct endpoint *endpoint = endpoint_in(IBV_QPS_RESET);
    for (enum ibv_qp_state to = IBV_QPS_INIT; to <= IBV_QPS_RTS; to++) {
        struct transition complete = transition_to(endpoint, to);
        for (int attribute = IBV_QP_STATE << 1; attribute <= complete.mask; attribute <<= 1) {
            if (complete.mask & attribute) {
                begin_step("moving to state %d without attribute %#x", to, attribute);
                expect_refused(endpoint, to - 1, (struct transition) {complete.attributes, complete.mask & ~attribute});
            }
        }
        begin_step("moving an RC QP to state %d with a Q_Key", to);
        expect_refused(endpoint, to - 1, (struct transition) {complete.attributes, complete.mask | IBV_QP_QKEY});
        endpoint_move_to(endpoint, to);
    }
    endpoint_destroy(endpoint);
}

static struct request empty_send(uint64_t id) {
    return make_request(IBV_WR_SEND, id, (struct ibv_sge) {0}, NO_REMOTE_MEMORY);
}

// Each QP is used once, because the rxe provider leaves a refused request in the queue.
static void check_send_before_rts(void) {
    for (enum ibv_qp_state state = IBV_QPS_RESET; state < IBV_QPS_RTS; state++) {
        begin_step("sending in state %d", state);
        struct endpoint *endpoint = endpoint_in(state);
        struct request request = empty_send(1);
        expect_error("ibv_post_send", try_post(endpoint, &request, 1), EINVAL);
        endpoint_destroy(endpoint);
    }
}

static void connect_pair(struct pair pair) {
    endpoint_connect(pair.first, endpoint_address(pair.second));
    endpoint_connect(pair.second, endpoint_address(pair.first));
}

static struct pair open_pair(struct endpoint_options options) {
    struct endpoint *first = endpoint_create(&options);
    options.first_psn += 1000;
    struct pair pair = {first, endpoint_create(&options)};
    connect_pair(pair);
    return pair;
}

static void close_pair(struct pair pair) {
    endpoint_destroy(pair.first);
    endpoint_destroy(pair.second);
}

#define EXPECT_SAME(actual, expected, field) expect_equal(#field, (actual).field, (expected).field)

static void check_query(void) {
    begin_step("querying a QP");
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.remote_rights = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC;
    options.mtu = IBV_MTU_512;
    options.rnr_retry = 3;
    struct pair pair = open_pair(options);
    struct ibv_qp_attr set = transition_to(pair.first, IBV_QPS_RTS).attributes, got;
    int mask = IBV_QP_CAP;
    for (enum ibv_qp_state state = IBV_QPS_INIT; state <= IBV_QPS_RTS; state++) {
        mask |= transition_to(pair.first, state).mask;
    }
    struct ibv_qp_init_attr creation;
    require_success("ibv_query_qp", ibv_query_qp(pair.first->qp, &got, mask, &creation));

    EXPECT_SAME(got, set, qp_state);
    EXPECT_SAME(got, set, pkey_index);
    EXPECT_SAME(got, set, port_num);
    EXPECT_SAME(got, set, qp_access_flags);
    EXPECT_SAME(got, set, path_mtu);
    EXPECT_SAME(got, set, dest_qp_num);
    EXPECT_SAME(got, set, rq_psn);
    EXPECT_SAME(got, set, sq_psn);
    EXPECT_SAME(got, set, max_rd_atomic);
    EXPECT_SAME(got, set, max_dest_rd_atomic);
    EXPECT_SAME(got, set, min_rnr_timer);
    EXPECT_SAME(got, set, timeout);
    EXPECT_SAME(got, set, retry_cnt);
    EXPECT_SAME(got, set, rnr_retry);
    EXPECT_SAME(got, set, ah_attr.dlid);
    EXPECT_SAME(got, set, ah_attr.port_num);
    EXPECT_SAME(got, set, ah_attr.is_global);
    if (device.uses_grh) {
        EXPECT_SAME(got, set, ah_attr.grh.sgid_index);
        expect_bytes("the DGID", got.ah_attr.grh.dgid.raw, set.ah_attr.grh.dgid.raw, sizeof(union ibv_gid));
    }
    // A device may round the depths up.
    expect(creation.cap.max_send_wr >= options.depth, "max_send_wr is only %u", creation.cap.max_send_wr);
    expect(creation.cap.max_recv_wr >= options.depth, "max_recv_wr is only %u", creation.cap.max_recv_wr);
    EXPECT_SAME(creation.cap, pair.first->granted, max_send_sge);
    EXPECT_SAME(creation.cap, pair.first->granted, max_recv_sge);
    EXPECT_SAME(creation.cap, pair.first->granted, max_inline_data);
    expect_equal("sq_sig_all", creation.sq_sig_all, 0);
    close_pair(pair);
}

static void send_between(struct endpoint *sender, struct endpoint *receiver, const struct buffer *buffer) {
    static uint64_t message = 100;
    message++;
    fill_pattern(buffer->bytes, MESSAGE_BYTES, message, 0);
    post_receive(receiver, message, buffer_part(buffer, MESSAGE_BYTES, MESSAGE_BYTES));
    post_one(sender, make_request(IBV_WR_SEND, message, buffer_part(buffer, 0, MESSAGE_BYTES), NO_REMOTE_MEMORY));
    await_sent(sender, IBV_WR_SEND, message);
    await_received(receiver, IBV_WR_SEND, message, MESSAGE_BYTES);
    expect_pattern("the message", buffer->bytes + MESSAGE_BYTES, MESSAGE_BYTES, message, 0);
}

static void send_both_ways(struct pair pair, const struct buffer *buffer) {
    send_between(pair.first, pair.second, buffer);
    send_between(pair.second, pair.first, buffer);
}

static void check_flush(struct endpoint *endpoint, struct ibv_sge entry) {
    begin_step("moving to Error flushes the receives");
    for (uint64_t id = 0; id < RECEIVES; id++) {
        post_receive(endpoint, id, entry);
    }
    endpoint_move_to(endpoint, IBV_QPS_ERR);
    for (uint64_t id = 0; id < RECEIVES; id++) {
        await_status(endpoint, endpoint->receive_cq, id, IBV_WC_WR_FLUSH_ERR);
    }
    expect_state(endpoint, IBV_QPS_ERR);
    expect_no_completion(endpoint->receive_cq);
}

static void check_life_cycle(const struct buffer *buffer) {
    begin_step("two QPs of one process exchange data");
    struct pair pair = open_pair(DEFAULT_OPTIONS);
    send_both_ways(pair, buffer);
    check_flush(pair.first, buffer_part(buffer, 0, MESSAGE_BYTES));

    begin_step("QPs work again after Reset");
    // Reset must discard this receive, or it would take the next message.
    post_receive(pair.second, 0, buffer_part(buffer, 0, MESSAGE_BYTES));
    endpoint_move_to(pair.first, IBV_QPS_RESET);
    endpoint_move_to(pair.second, IBV_QPS_RESET);
    expect_state(pair.first, IBV_QPS_RESET);
    pair.first->options.first_psn = 77;
    connect_pair(pair);
    send_both_ways(pair, buffer);
    close_pair(pair);
}

static void check_full_send_queue(void) {
    begin_step("filling the send queue");
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.depth = SHALLOW_DEPTH;
    struct pair pair = open_pair(options);
    // The other QP has no receives yet, so no send can leave the queue.
    uint64_t room = pair.first->granted.max_send_wr, accepted = 0;
    int error = 0;
    while (error == 0 && accepted <= 4 * room) {
        struct request request = empty_send(accepted);
        error = try_post(pair.first, &request, 1);
        accepted += error == 0;
    }
    expect_error("ibv_post_send", error, ENOMEM);
    expect(accepted >= room, "the queue took %d requests but promised %d", (int) accepted, (int) room);

    begin_step("draining the full send queue");
    for (uint64_t id = 0; id < accepted; id++) {
        post_receive(pair.second, id, (struct ibv_sge) {0});
        await_received(pair.second, IBV_WR_SEND, id, 0);
        await_sent(pair.first, IBV_WR_SEND, id);
    }
    close_pair(pair);
}

static void check_receive_posted_in_error(const struct buffer *buffer) {
    struct endpoint *endpoint = endpoint_in(IBV_QPS_INIT);
    check_flush(endpoint, buffer_part(buffer, 0, MESSAGE_BYTES));
    begin_step("a receive posted in Error is flushed");
    // By now the device has finished the flush, so it must notice the new receive by itself.
    sleep_ms(QUIET_MS);
    post_receive(endpoint, RECEIVES, buffer_part(buffer, 0, MESSAGE_BYTES));
    await_status(endpoint, endpoint->receive_cq, RECEIVES, IBV_WC_WR_FLUSH_ERR);
    endpoint_destroy(endpoint);
}

void check_objects(void) {
    check_registration();
    check_objects_in_use();
    check_illegal_transitions();
    check_attribute_masks();
    check_send_before_rts();
    check_query();
    check_full_send_queue();
    struct buffer buffer = buffer_create(2 * MESSAGE_BYTES);
    check_life_cycle(&buffer);
    check_receive_posted_in_error(&buffer);
    buffer_destroy(&buffer);
}
