// Unreliable datagrams, on a fabric that is expected to lose none.
#include "cases.h"
#include "peer.h"
#include "scatter.h"
#include "work.h"

enum { GRH_BYTES = sizeof(struct ibv_grh), RECEIVE_OFFSET = GUARD_MARGIN + 4, IBA_NEXT_HEADER = 0x1b };

struct run {
    struct endpoint *endpoint;
    struct buffer buffer;
    struct ibv_ah *destination;
    bool with_grh;
    size_t mtu;
    uint64_t message;
};

static struct request make_datagram(const struct run *run, enum ibv_wr_opcode opcode, struct scatter *source) {
    struct request request = make_request(opcode, run->message, source->entries[0], NO_REMOTE_MEMORY);
    request.wr.sg_list = source->entries;
    request.wr.num_sge = source->count;
    address_datagram(&request, run->endpoint, run->destination);
    return request;
}

static struct scatter fill_source(const struct run *run, size_t size) {
    struct scatter source = scatter_plan(&run->buffer, size, 1 + run->message % MAX_SCATTER_ENTRIES, run->message);
    scatter_fill(&source, run->message);
    return source;
}

static void send_datagram(struct run *run, enum ibv_wr_opcode opcode, size_t size, uint32_t qkey) {
    struct scatter source = fill_source(run, size);
    struct request request = make_datagram(run, opcode, &source);
    request.wr.wr.ud.remote_qkey = qkey;
    post_one(run->endpoint, request);
    await_sent(run->endpoint, opcode, run->message);
    // The completion hands the buffer back, even though the packet may not have arrived.
    scatter_clear(&source);
}

// Has room for an oversized datagram too, so that one would be delivered if it were sent.
static void post_datagram_receive(struct run *run) {
    fill_guard(run->buffer.bytes, run->buffer.size);
    post_receive(run->endpoint, run->message, buffer_part(&run->buffer, RECEIVE_OFFSET, GRH_BYTES + run->mtu + 1));
}

static void expect_infiniband_source(const struct run *run, const struct ibv_wc *completion) {
    const struct port_address *sender = &run->endpoint->remote.port;
    expect_equal("slid", completion->slid, sender->lid);
    if (run->with_grh) {
        const uint8_t *grh = run->buffer.bytes + RECEIVE_OFFSET;
        expect_equal("the GRH's version", grh[0] >> 4, 6);
        expect_equal("the GRH's next header", grh[offsetof(struct ibv_grh, next_hdr)], IBA_NEXT_HEADER);
        expect_bytes("the GRH's SGID", grh + offsetof(struct ibv_grh, sgid), sender->gid.raw, sizeof sender->gid);
        expect_bytes("the GRH's DGID", grh + offsetof(struct ibv_grh, dgid), device.address.gid.raw,
                     sizeof device.address.gid);
    }
}

static void receive_datagram(struct run *run, enum ibv_wr_opcode opcode, size_t size) {
    struct ibv_wc completion = await_received(run->endpoint, opcode, run->message, GRH_BYTES + size);
    expect_equal("src_qp", completion.src_qp, run->endpoint->remote.qp_num);
    expect_equal("the GRH flag", (completion.wc_flags & IBV_WC_GRH) != 0, run->with_grh);
    if (!device.is_ethernet) {
        expect_infiniband_source(run, &completion);
    }
    size_t start = RECEIVE_OFFSET + GRH_BYTES;
    expect_guard("the guard before the datagram", run->buffer.bytes, RECEIVE_OFFSET);
    expect_pattern("the datagram", run->buffer.bytes + start, size, run->message, 0);
    expect_guard("the guard after the datagram", run->buffer.bytes + start + size, run->buffer.size - start - size);
}

static void begin_message(struct run *run) {
    run->message++;
    if (!is_client()) {
        post_datagram_receive(run);
    }
    peer_barrier();
}

static void deliver(struct run *run, enum ibv_wr_opcode opcode, size_t size) {
    if (is_client()) {
        send_datagram(run, opcode, size, QKEY);
    } else {
        receive_datagram(run, opcode, size);
    }
    peer_barrier();
}

static void expect_nothing_delivered(struct run *run) {
    peer_barrier();
    if (!is_client()) {
        sleep_ms(QUIET_MS);
        expect_no_completion(run->endpoint->receive_cq);
        expect_guard("the receive buffer", run->buffer.bytes, run->buffer.size);
    }
    peer_barrier();
}

static void check_sizes(struct run *run, enum ibv_wr_opcode opcode) {
    const size_t sizes[] = {0, 1, 2, 3, 4, 5, 39, 40, 41, 63, 64, 65, 255, run->mtu / 2 + 1, run->mtu - 1, run->mtu};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        begin_step("UD %s of %zu bytes %s GRH", opcode_name(opcode), sizes[i], run->with_grh ? "with" : "without");
        begin_message(run);
        deliver(run, opcode, sizes[i]);
    }
}

static void check_wrong_qkey(struct run *run) {
    begin_step("UD send with a wrong Q_Key");
    begin_message(run);
    if (is_client()) {
        send_datagram(run, IBV_WR_SEND, 100, QKEY + 1);
    }
    expect_nothing_delivered(run);
    // The receive is still there for the next good datagram.
    deliver(run, IBV_WR_SEND, 50);
}

static void check_oversized(struct run *run) {
    begin_step("UD send larger than the MTU");
    begin_message(run);
    if (is_client()) {
        struct scatter source = fill_source(run, run->mtu + 1);
        struct request request = make_datagram(run, IBV_WR_SEND, &source);
        // Either refusing the post or failing the request will do. Soft-RoCE instead drops it and reports success,
        // following C10-93.1.1 of the specification.
        if (try_post(run->endpoint, &request, 1) == 0) {
            await_status(run->endpoint, run->endpoint->send_cq, run->message, IBV_WC_LOC_LEN_ERR);
        }
    }
    expect_nothing_delivered(run);
}

static void check_addressing(bool with_grh) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.type = IBV_QPT_UD;
    struct run run = {
        .endpoint = endpoint_to_peer(&options),
        .with_grh = with_grh,
        .mtu = mtu_bytes(device.port.active_mtu),
    };
    run.buffer = buffer_create(run.mtu + SCATTER_OVERHEAD);
    struct ibv_ah_attr path = path_to(&run.endpoint->remote.port, with_grh);
    run.destination = require_created("ibv_create_ah", ibv_create_ah(device.pd, &path));

    check_sizes(&run, IBV_WR_SEND);
    check_sizes(&run, IBV_WR_SEND_WITH_IMM);
    check_wrong_qkey(&run);
    // Last, because it may stop the send queue.
    check_oversized(&run);

    endpoint_destroy(run.endpoint);
    require_success("ibv_destroy_ah", ibv_destroy_ah(run.destination));
    buffer_destroy(&run.buffer);
}

void check_ud(void) {
    if (!device.uses_grh) {
        check_addressing(false);
    }
    check_addressing(true);
}
