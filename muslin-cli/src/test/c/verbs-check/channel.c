#include "channel.h"

#include <poll.h>

struct ibv_comp_channel *channel_create(void) {
    return require_created("ibv_create_comp_channel", ibv_create_comp_channel(device.context));
}

void channel_destroy(struct ibv_comp_channel *channel) {
    require_success("ibv_destroy_comp_channel", ibv_destroy_comp_channel(channel));
}

void arm(struct ibv_cq *cq, bool solicited_only) {
    require_success("ibv_req_notify_cq", ibv_req_notify_cq(cq, solicited_only));
}

struct ibv_cq *take_event(struct ibv_comp_channel *channel) {
    struct ibv_cq *cq;
    void *context;
    waiting_for("ibv_get_cq_event");
    int result = ibv_get_cq_event(channel, &cq, &context);
    waiting_for(NULL);
    if (result != 0) {
        return NULL;
    }
    expect(context == cq->cq_context, "the event has the wrong CQ context");
    ibv_ack_cq_events(cq, 1);
    return cq;
}

bool is_readable(int descriptor, int timeout_ms) {
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    waiting_for("an event");
    int ready = poll(&wanted, 1, timeout_ms);
    waiting_for(NULL);
    require_success("poll", ready < 0 ? -1 : 0);
    return wanted.revents & POLLIN;
}

void await_async_event(enum ibv_event_type type, const void *object) {
    require(is_readable(device.context->async_fd, -1), "poll returned without POLLIN");
    struct ibv_async_event event;
    require_success("ibv_get_async_event", ibv_get_async_event(device.context, &event));
    require(event.event_type == type, "the event is \"%s\", expected \"%s\"", ibv_event_type_str(event.event_type),
            ibv_event_type_str(type));
    expect(!object || (const void *) event.element.qp == object, "the event names the wrong object");
    ibv_ack_async_event(&event);
}

void expect_no_async_event(void) {
    expect(!is_readable(device.context->async_fd, QUIET_MS), "an asynchronous event is waiting");
}
