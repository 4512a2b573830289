// The completion source for operations on other nodes.
#pragma once

#include "job.h"

namespace earth::runtime {

// See nodes::services.
void await_network(bool (*has_ended)(void *operation), void *operation, nodes::wait kind);
void poll_network(bool is_urgent);

// Whether more threads would only queue more requests.
bool is_network_full();

// A searching EU that has found nothing. Another node may need its core.
void rest_while_network_is_quiet();

// Lasts while an EU has nothing to run. Requests then go out in part-filled messages.
class dry_spell {
public:
  dry_spell() {
    if (job != nullptr) [[unlikely]]
      begin();
  }
  dry_spell(const dry_spell &) = delete;
  ~dry_spell() {
    if (job != nullptr) [[unlikely]]
      end();
  }

private:
  static void begin();
  static void end();
};

void forget_network_waits_after_fork();

} // namespace earth::runtime
