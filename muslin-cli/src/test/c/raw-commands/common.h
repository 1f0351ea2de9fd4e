#pragma once

#include <errno.h>
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "line %d: %s (errno %d)\n", __LINE__, #condition, errno);                                  \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

enum { BUFFER_BYTES = 1 << 20 };

struct ibv_qp *connect_to_itself(struct ibv_pd *pd, struct ibv_cq *cq);
struct ibv_mr *register_buffer(struct ibv_pd *pd);
/* Writes the first half of the region to the second. */
void post_copy(struct ibv_qp *qp, struct ibv_mr *mr);
enum ibv_wc_status await_copy(struct ibv_qp *qp);

void scribble_on_rings(struct ibv_context *context);
/* Repeats the named vice until the process is killed. Prints a line when it has been through it once. */
_Noreturn void misbehave(struct ibv_context *context, const char *vice);
/* Takes things of this kind until one is refused, and prints how many it got. */
void hoard(struct ibv_context *context, const char *kind);
