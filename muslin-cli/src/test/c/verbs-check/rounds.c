#include "rounds.h"

#include <inttypes.h>
#include <stdlib.h>

#include "channel.h"

enum { TIMEOUT_17_MS = 12, PSNS = 1 << 24, ONE_IN_SO_MANY_POLLS = 8, REPORT_PERIOD_MS = 250 };

static struct endpoint *connect_somehow(struct rounds *rounds, enum ibv_qp_type type, struct ibv_comp_channel *channel) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.type = type;
    options.timeout = TIMEOUT_17_MS;
    options.mtu = device.port.active_mtu - random_below(&rounds->seed, 3);
    // Close to the end, so that the numbers soon wrap.
    options.first_psn = PSNS - 1 - random_below(&rounds->seed, 100000);
    options.channel = random_below(&rounds->seed, ONE_IN_SO_MANY_POLLS) == 0 ? NULL : channel;
    return endpoint_to_peer(&options);
}

void play_rounds(enum ibv_qp_type type, bool (*play)(struct rounds *)) {
    const char *seed = getenv("VERBS_CHECK_SEED");
    struct rounds rounds = {.seed = seed ? strtoull(seed, NULL, 10) : 0};
    struct ibv_comp_channel *channel = channel_create();
    int64_t next_report_ms = 0;
    for (;;) {
        begin_step("connecting");
        rounds.endpoint = connect_somehow(&rounds, type, channel);
        rounds.failure = IBV_WC_SUCCESS;
        for (bool holds = true; holds;) {
            begin_step("the round with seed %" PRIu64, rounds.seed);
            holds = play(&rounds);
            require(failure_count() == 0, "the round went wrong");
            if (holds && rounds.checked.messages > 0 && now_ms() >= next_report_ms) {
                say("checked %" PRIu64 " %" PRIu64, rounds.checked.messages, rounds.checked.bytes);
                rounds.checked = (struct tally) {0};
                next_report_ms = now_ms() + REPORT_PERIOD_MS;
            }
        }
        if (rounds.failure != IBV_WC_SUCCESS) {
            say("broke %s", status_name(rounds.failure));
        }
        endpoint_destroy(rounds.endpoint);
    }
}

static struct ibv_wc next_sent(const struct endpoint *endpoint) {
    if (!endpoint->options.channel) {
        return await_completion(endpoint->send_cq);
    }
    struct ibv_wc completion;
    for (bool armed = false; !poll_completion(endpoint->send_cq, &completion); armed = !armed) {
        if (armed) {
            require_created("ibv_get_cq_event", take_event(endpoint->options.channel));
        } else {
            arm(endpoint->send_cq, false);
        }
    }
    return completion;
}

uint32_t await_requests(struct rounds *rounds, const struct request *requests, uint32_t count) {
    uint32_t succeeded = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct ibv_wc completion = next_sent(rounds->endpoint);
        // A network can only lose packets, and an adapter can only give up on a QP.
        bool is_plausible = rounds->failure == IBV_WC_SUCCESS
            && (completion.status == IBV_WC_SUCCESS || completion.status == IBV_WC_RETRY_EXC_ERR);
        enum ibv_wc_status expected = is_plausible ? completion.status : IBV_WC_WR_FLUSH_ERR;
        expect_completion(rounds->endpoint, &completion, requests[i].wr.wr_id, expected);
        succeeded += completion.status == IBV_WC_SUCCESS;
        rounds->failure = rounds->failure == IBV_WC_SUCCESS ? completion.status : rounds->failure;
    }
    expect_no_completion(rounds->endpoint->send_cq);
    // Events that polling has overtaken would pile up.
    for (struct ibv_comp_channel *channel = rounds->endpoint->options.channel; channel && is_readable(channel->fd, 0);) {
        take_event(channel);
    }
    return succeeded;
}
