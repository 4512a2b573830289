// A split-phase operation starts now and signals a slot later. Each kind of operation is one
// completion source, which the SU drives. Such are the pool of blocking calls, the timers, the
// reads on io_uring, and the waits for a device or for other nodes.
#pragma once

#include "os.h"

namespace earth::runtime {

struct execution_unit;
struct completion_source;

// A source derives its own record from this. The requester keeps it alive until complete().
struct request {
  completion_source *source = nullptr;
  // The SU calls this when the operation has ended. It signals slots, and may dispatch further
  // requests, but does not wait.
  void (*complete)(request &self) = nullptr;
  // Whom to wake if the SU is shared: the EU that dispatched it, and the visitor whose threads it
  // may enable. The second is null if it only resumes a stack of the first.
  execution_unit *requester = nullptr;
  execution_unit *visitor = nullptr;
  request *next = nullptr; // For whichever list holds it.
};

// The SU makes one call at a time, though not always from the same OS thread. Neither may block.
struct completion_source {
  // Begins the operation.
  void (*start)(request &started);
  // Returns the operations that have ended since the last call, linked by `next`. The SU polls
  // after start() and after notify_su(). A source that has nobody to notice an ending calls
  // set_alarm() instead.
  request *(*poll)();

  // The SU's own. A source is listed by its first request, and must outlive the program.
  completion_source *next = nullptr;
  uint64_t alarm = forever;
};

// From start() or poll(): has the source polled again at `time`, which may be `forever`. An EU that
// is asleep does not notice an earlier alarm, so start() must then wake one.
void set_alarm(completion_source &source, uint64_t time);

// Any OS thread, once poll() has something to return. The arguments are copied from the request
// beforehand, for it may be gone by now.
void notify_su(execution_unit &requester, execution_unit *visitor);

} // namespace earth::runtime
