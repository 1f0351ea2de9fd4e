// When its device dies, an idle program is told, gets its requests back, and hangs nowhere.
#include "cases.h"
#include "channel.h"
#include "work.h"

enum { RECEIVES = 8, RECEIVE_BYTES = 64, FIRST_ID = 1000 };

void check_fatal(void) {
    struct endpoint_options options = DEFAULT_OPTIONS;
    options.channel = channel_create();
    struct endpoint *endpoint = endpoint_create(&options);
    struct buffer buffer = buffer_create(RECEIVES * RECEIVE_BYTES);
    endpoint_move_to(endpoint, IBV_QPS_INIT);
    for (int i = 0; i < RECEIVES; i++) {
        post_receive(endpoint, FIRST_ID + i, buffer_part(&buffer, i * RECEIVE_BYTES, RECEIVE_BYTES));
    }
    arm(endpoint->receive_cq, false);

    begin_step("waiting for the device to die");
    say("waiting");
    await_async_event(IBV_EVENT_DEVICE_FATAL, NULL);

    begin_step("after the fatal event");
    for (int i = 0; i < RECEIVES; i++) {
        await_status(endpoint, endpoint->receive_cq, FIRST_ID + i, IBV_WC_WR_FLUSH_ERR);
    }
    expect_no_completion(endpoint->receive_cq);
    // The flush may have raised the one event that was asked for; after that the call has to fail.
    if (take_event(options.channel)) {
        expect(!take_event(options.channel), "one arming gave two events");
    }
    expect(!ibv_alloc_pd(device.context), "ibv_alloc_pd succeeded on a dead device");
    if (failure_count() == 0) {
        say("fatal event");
    }
}
