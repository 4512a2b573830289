// Loads and stores of global memory that compiled code has not found on its own node. A store does
// not wait for its node, but all that this node does later sees it.
#pragma once

#include "channels.h"

namespace earth::nodes {

// Counts the times that a thread has had to ask another node for a value. Relaxed: only a hint.
inline std::atomic<uint64_t> remote_reads{0};

void load(std::span<const earth_part> parts);
void store(uint64_t address, const void *value, uint64_t size);
void move(uint64_t to, uint64_t from, uint64_t size);
void fill(uint64_t address, int byte, uint64_t size);
uint64_t exchange(uint64_t address, uint64_t size, uint64_t expected, uint64_t desired);
void add(uint64_t address, uint64_t size, uint64_t term);

void handle_get(const record &request);
void handle_put(const record &request);
void handle_fill(const record &request);
void handle_exchange(const record &request);
void handle_add(const record &request);

} // namespace earth::nodes
