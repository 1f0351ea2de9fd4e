// Completion channels.
#pragma once

#include "device.h"

struct ibv_comp_channel *channel_create(void);
void channel_destroy(struct ibv_comp_channel *channel);
void arm(struct ibv_cq *cq, bool solicited_only);
// Reads and acknowledges one event and returns its queue, or NULL with errno set.
struct ibv_cq *take_event(struct ibv_comp_channel *channel);
// A timeout of -1 waits until the step's deadline.
bool is_readable(int descriptor, int timeout_ms);
