// The TCP connection between the server and the client.
#pragma once

#include "check.h"

void peer_accept(uint16_t port);
void peer_connect(const char *host, uint16_t port);
bool is_client(void);

void peer_send(const void *data, size_t length);
void peer_receive(void *data, size_t length);
void peer_exchange(const void *mine, void *theirs, size_t length);
// Returns once the other side has reached its matching call.
void peer_barrier(void);
// Discards what the peer sends. A timeout of -1 waits for the next data or the close.
bool peer_has_closed(int timeout_ms);
