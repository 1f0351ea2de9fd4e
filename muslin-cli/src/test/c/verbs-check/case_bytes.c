// Every byte of every kind of RC transfer arrives in its place, and no other byte changes.
#include <inttypes.h>

#include "cases.h"
#include "peer.h"
#include "scatter.h"
#include "work.h"

#define LARGEST_SIZE (64 * MIB)
#define LARGEST_AT_SMALL_MTU MIB
// Longer messages get one scatter layout each, which keeps the run short.
#define LARGEST_WITH_EVERY_LAYOUT (20 * KIB)

enum { SEEDED_SIZES = 8, PSN_LIMIT = 1 << 24 };

struct run {
    struct buffer buffer;
    struct remote_memory remote;
    struct endpoint *endpoint;
    enum ibv_wr_opcode opcode;
    uint64_t message;
    uint64_t payload_bytes;
};

struct transfer {
    size_t size;
    int client_entries;
    bool is_inline;
};

// Uses all 64 bits of wr_id.
static uint64_t request_id(const struct run *run) {
    return 0xfedcba9800000000 | run->message;
}

static struct scatter server_layout(const struct run *run, size_t size) {
    uint64_t seed = ~run->message;
    int entries = is_send(run->opcode) ? 1 + random_below(&seed, MAX_SCATTER_ENTRIES) : 1;
    return scatter_plan(&run->buffer, size, entries, seed);
}

static void prepare(const struct run *run, const struct scatter *layout, bool is_source) {
    scatter_clear(layout);
    if (is_source) {
        scatter_fill(layout, run->message);
    }
}

static void request_transfer(struct run *run, struct transfer transfer) {
    bool is_read = run->opcode == IBV_WR_RDMA_READ;
    struct scatter local = scatter_plan(&run->buffer, transfer.size, transfer.client_entries, run->message);
    struct scatter target = server_layout(run, transfer.size);
    prepare(run, &local, !is_read);
    struct request request = make_request(run->opcode, request_id(run), local.entries[0],
                                          remote_at(run->remote, scatter_first_offset(&target)));
    request.wr.sg_list = local.entries;
    request.wr.num_sge = local.count;
    request.wr.send_flags |= transfer.is_inline ? IBV_SEND_INLINE : 0;
    peer_barrier();

    post_one(run->endpoint, request);
    if (transfer.is_inline) {
        scatter_clear(&local);
    }
    struct ibv_wc completion = await_sent(run->endpoint, run->opcode, request_id(run));
    if (is_read) {
        expect_equal("the read's byte_len", completion.byte_len, transfer.size);
    } else {
        run->payload_bytes += transfer.size;
    }
    if (!transfer.is_inline) {
        expect_scattered(&local, run->message);
    }
    peer_barrier();
}

static void serve_transfer(struct run *run, struct transfer transfer) {
    struct scatter local = server_layout(run, transfer.size);
    prepare(run, &local, run->opcode == IBV_WR_RDMA_READ);
    if (!consumes_receive(run->opcode)) {
        peer_barrier();
        peer_barrier();
        expect_scattered(&local, run->message);
        return;
    }
    post_scattered_receive(run->endpoint, request_id(run), local.entries, is_send(run->opcode) ? local.count : 0);
    peer_barrier();
    await_received(run->endpoint, run->opcode, request_id(run), transfer.size);
    expect_scattered(&local, run->message);
    peer_barrier();
}

static void check_transfer(struct run *run, struct transfer transfer) {
    run->message++;
    begin_step("%s%s of %zu bytes, %d client entries, MTU %zu", transfer.is_inline ? "inline " : "",
               opcode_name(run->opcode), transfer.size, transfer.client_entries, mtu_bytes(run->endpoint->options.mtu));
    (is_client() ? request_transfer : serve_transfer)(run, transfer);
    expect_no_completion(run->endpoint->send_cq);
    expect_no_completion(run->endpoint->receive_cq);
}

static void check_size(struct run *run, size_t size) {
    size = capped_size(size);
    if (size > LARGEST_WITH_EVERY_LAYOUT) {
        check_transfer(run, (struct transfer) {size, 2 + run->message % (MAX_SCATTER_ENTRIES - 1), false});
        return;
    }
    for (int entries = 1; entries <= MAX_SCATTER_ENTRIES; entries++) {
        check_transfer(run, (struct transfer) {size, entries, false});
        if (size <= MAX_INLINE_BYTES && run->opcode != IBV_WR_RDMA_READ) {
            check_transfer(run, (struct transfer) {size, entries, true});
        }
    }
}

static void check_all_sizes(struct run *run, enum ibv_mtu mtu) {
    static const size_t small_sizes[] = {0, 1, 2, 3, 4, 5, 63, 64, 65};
    // An ACK is requested every 16 packets.
    static const size_t packet_counts[] = {1, 2, 3, 16, 17};
    static const size_t large_sizes[] = {4 * MIB + 1, 9 * MIB - 3, LARGEST_SIZE};

    // Comes first so that the PSN wraps in the middle of a message.
    check_size(run, 5 * mtu_bytes(mtu) + 1);
    for (size_t i = 0; i < COUNT_OF(small_sizes); i++) {
        check_size(run, small_sizes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(packet_counts); i++) {
        size_t whole_packets = packet_counts[i] * mtu_bytes(mtu);
        for (size_t size = whole_packets - 1; size <= whole_packets + 1; size++) {
            check_size(run, size);
        }
    }
    uint64_t seed = run->message;
    for (int i = 0; i < SEEDED_SIZES; i++) {
        check_size(run, random_below(&seed, LARGEST_AT_SMALL_MTU >> i) | 1);
    }
    check_size(run, LARGEST_AT_SMALL_MTU);
    for (size_t i = 0; mtu == IBV_MTU_4096 && i < COUNT_OF(large_sizes); i++) {
        check_size(run, large_sizes[i]);
    }
}

void check_bytes(void) {
    static const enum ibv_mtu mtus[] = {IBV_MTU_256, IBV_MTU_1024, IBV_MTU_4096};
    static const enum ibv_wr_opcode opcodes[] = {
        IBV_WR_SEND, IBV_WR_SEND_WITH_IMM, IBV_WR_RDMA_WRITE, IBV_WR_RDMA_WRITE_WITH_IMM, IBV_WR_RDMA_READ,
    };
    require(device.port.active_mtu == IBV_MTU_4096, "this case needs a port with an MTU of 4096");
    struct run run = {.buffer = buffer_create(capped_size(LARGEST_SIZE) + SCATTER_OVERHEAD)};
    run.remote = buffer_exchange(&run.buffer);
    for (size_t m = 0; m < COUNT_OF(mtus); m++) {
        for (size_t o = 0; o < COUNT_OF(opcodes); o++) {
            struct endpoint_options options = DEFAULT_OPTIONS;
            options.mtu = mtus[m];
            options.first_psn = PSN_LIMIT - 1 - m;
            run.endpoint = endpoint_to_peer(&options);
            run.opcode = opcodes[o];
            check_all_sizes(&run, mtus[m]);
            endpoint_destroy(run.endpoint);
        }
    }
    buffer_destroy(&run.buffer);
    if (is_client()) {
        say("payload-bytes %" PRIu64, run.payload_bytes);
    }
}
