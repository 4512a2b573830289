#include "gpu_holdings.h"

#include <cstring>
#include <stdexcept>
#include <string>

namespace earth::detail {
namespace {

template <class Resource>
Resource keep(std::vector<Resource> &held, Resource got, const std::string &what) {
  if (!got)
    throw std::runtime_error("the GPU has no room for " + what);
  return held.emplace_back(got);
}

} // namespace

// The streams go first, since after an exception they may still be using the memory.
gpu_holdings::~gpu_holdings() {
  for (gpu_stream *stream : streams_)
    stream->close();
  for (const gpu_address block : blocks_)
    device_.release(block);
  for (void *block : pinned_)
    device_.release_pinned(block);
}

gpu_stream &gpu_holdings::open_stream() {
  return *keep(streams_, device_.open_stream(), "another stream");
}

uint64_t gpu_holdings::allocate(size_t size) {
  const gpu_address block = keep(blocks_, device_.allocate(size), std::to_string(size) + " bytes");
  setup_stream().clear(block, size);
  return block;
}

uint64_t gpu_holdings::allocate_pinned(size_t size) {
  void *block = keep(pinned_, device_.allocate_pinned(size),
                     std::to_string(size) + " bytes of pinned memory");
  return reinterpret_cast<uint64_t>(std::memset(block, 0, size));
}

void gpu_holdings::finish_setup() { finish(setup_stream()); }

const void *gpu_holdings::copy_bytes(const void *bytes, size_t size) {
  if (size == 0)
    return nullptr;
  auto &[pinned, copy] = copies_[{bytes, size}];
  if (pinned == nullptr || std::memcmp(pinned, bytes, size) != 0) {
    copy = allocate(size);
    pinned = std::memcpy(pointer_to(allocate_pinned(size)), bytes, size);
    setup_stream().copy_in(copy, pinned, size);
  }
  return pointer_to(copy);
}

void finish(gpu_stream &stream) {
  if (const char *cause = stream.finish())
    throw std::runtime_error(std::string("the GPU failed: ") + cause);
}

} // namespace earth::detail
