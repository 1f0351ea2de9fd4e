// verbs-check: checks an RDMA device through the public libibverbs API alone.
// Build: gcc -O2 -Wall -Wextra -Werror *.c -libverbs -lpthread -o verbs-check
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "device.h"
#include "peer.h"

enum { EXIT_USAGE = 2 };

static const struct check_case {
    const char *name;
    void (*run)(void);
    bool has_peer;
    // The peer, the parent or the device is gone by the end, so there is no orderly shutdown.
    bool ends_in_disaster;
} CASES[] = {
    {"bytes", check_bytes, .has_peer = true},
    {"last-byte", check_last_byte, .has_peer = true},
    {"order", check_order, .has_peer = true},
    {"atomics", check_atomics, .has_peer = true},
    {"ud", check_ud, .has_peer = true},
    {"events", check_events, .has_peer = true},
    {"rnr", check_rnr, .has_peer = true},
    {"errors", check_errors, .has_peer = true},
    {"stream-write", check_stream_write, .has_peer = true, .ends_in_disaster = true},
    {"stream-send", check_stream_send, .has_peer = true, .ends_in_disaster = true},
    {"stream-read", check_stream_read, .has_peer = true, .ends_in_disaster = true},
    {"mixed", check_mixed, .has_peer = true, .ends_in_disaster = true},
    {"datagrams", check_datagrams, .has_peer = true, .ends_in_disaster = true},
    {"objects", check_objects, .has_peer = false},
    {"uc", check_uc, .has_peer = false},
    {"srq", check_srq, .has_peer = false},
    {"windows", check_windows, .has_peer = false},
    {"extended", check_extended, .has_peer = false},
    {"cq-resize", check_cq_resize, .has_peer = false},
    {"cq-overrun", check_cq_overrun, .has_peer = false},
    {"drain", check_drain, .has_peer = false},
    {"paging", check_paging, .has_peer = false},
    {"pages", check_pages, .has_peer = false},
    {"migration", check_migration, .has_peer = false},
    {"lmc", check_lmc, .has_peer = false},
    {"adapters", check_adapters, .has_peer = false},
    {"fork", check_fork, .has_peer = false},
    {"orphan", check_orphan, .has_peer = false, .ends_in_disaster = true},
    {"spawn", check_spawn, .has_peer = false},
    {"exec", check_exec, .has_peer = false},
    {"dup", check_dup, .has_peer = false},
    {"close-all", check_close_all, .has_peer = false},
    {"threads", check_threads, .has_peer = false},
    {"probe", check_probe, .has_peer = false},
    {"limits", check_limits, .has_peer = false},
    {"fatal", check_fatal, .has_peer = false, .ends_in_disaster = true},
};

static _Noreturn void exit_with_usage(void) {
    fputs("Without HOST a case runs as the server, and with it as the client.\n", stderr);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        fprintf(stderr, "  verbs-check %s%s\n", CASES[i].name, CASES[i].has_peer ? " PORT [HOST]" : "");
    }
    fputs("VERBS_CHECK_GID=INDEX     use a GRH with this source GID\n"
          "VERBS_CHECK_SEED=N        what mixed and datagrams draw from (give both sides the same value)\n"
          "VERBS_CHECK_THREAD=1      have a second thread, so that the fabric maps no pages\n"
          "VERBS_CHECK_MAX_BYTES=N   cap the large messages (give both sides the same value)\n", stderr);
    exit(EXIT_USAGE);
}

static const struct check_case *parse_case(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < COUNT_OF(CASES); i++) {
        if (strcmp(argv[1], CASES[i].name) == 0 && (CASES[i].has_peer ? argc == 3 || argc == 4 : argc == 2)) {
            return &CASES[i];
        }
    }
    exit_with_usage();
}

static uint16_t parse_port(const char *text) {
    char *end;
    long port = strtol(text, &end, 10);
    if (*end != '\0' || port < 1 || port > UINT16_MAX) {
        exit_with_usage();
    }
    return port;
}

static void expect_peer_passed(void) {
    int mine = failure_count(), theirs;
    peer_exchange(&mine, &theirs, sizeof mine);
    expect(theirs == 0, "%d of the peer's checks failed", theirs);
}

int main(int argc, char **argv) {
    const struct check_case *chosen = parse_case(argc, argv);
    uint16_t port = chosen->has_peer ? parse_port(argv[2]) : 0;
    start_watchdog();
    device_open(0);
    if (argc == 4) {
        peer_connect(argv[3], port);
    } else if (chosen->has_peer) {
        peer_accept(port);
    }

    begin_step("%s", chosen->name);
    chosen->run();

    if (!chosen->ends_in_disaster) {
        begin_step("end of %s", chosen->name);
        if (chosen->has_peer) {
            expect_peer_passed();
        }
        device_close();
    }
    return failure_count() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
