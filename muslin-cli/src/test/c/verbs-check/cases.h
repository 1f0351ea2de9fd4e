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
void check_mixed(void);
void check_datagrams(void);

// These have both ends in one process: see pair.h.
void check_uc(void);
void check_srq(void);
void check_windows(void);
void check_extended(void);
void check_cq_resize(void);
void check_cq_overrun(void);
void check_drain(void);
void check_paging(void);
void check_pages(void);
void check_migration(void);
void check_lmc(void);
void check_adapters(void);
void check_fork(void);
void check_orphan(void);
void check_spawn(void);
void check_exec(void);
void check_dup(void);
void check_close_all(void);
void check_threads(void);
void check_probe(void);
void check_limits(void);
