// Completion channels and asynchronous events.
#pragma once

#include "device.h"

struct ibv_comp_channel *channel_create(void);
void channel_destroy(struct ibv_comp_channel *channel);
void arm(struct ibv_cq *cq, bool solicited_only);
// Reads and acknowledges one event and returns its queue, or NULL with errno set.
struct ibv_cq *take_event(struct ibv_comp_channel *channel);
// A timeout of -1 waits until the step's deadline.
bool is_readable(int descriptor, int timeout_ms);
// Ends the process unless the next event is of this type. It must be about the CQ, QP or SRQ, unless that is NULL.
void await_async_event(enum ibv_event_type type, const void *object);
void expect_no_async_event(void);
