// Each case runs with the device open. Those with a peer run the same function on both sides.
#pragma once

void check_bytes(void);
void check_last_byte(void);
void check_order(void);
void check_atomics(void);
void check_ud(void);
void check_events(void);
void check_rnr(void);
void check_errors(void);
void check_objects(void);
void check_stream_write(void);
void check_stream_send(void);
void check_stream_read(void);
void check_fatal(void);
