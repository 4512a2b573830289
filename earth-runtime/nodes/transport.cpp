// Two-sided messages only. A one-sided call over TCP waits for its target to enter MPI all the
// same, and costs a message for each access.
#include "transport.h"

#include "leak_checks.h"

#include <mpi.h>

#include <cstdlib>
#include <list>

namespace earth::nodes::transport {
namespace {

struct outgoing {
  unsigned node;
  std::vector<char> stream;
  std::vector<MPI_Request> messages;
};

auto &in_flight = *new std::list<outgoing>;
char arriving[message_size];
MPI_Request arrival = MPI_REQUEST_NULL;
uint64_t sent = 0;

void listen() {
  MPI_Irecv(arriving, message_size, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrival);
}

bool has_left(outgoing &out) {
  int is_done = 0;
  MPI_Testall(static_cast<int>(out.messages.size()), out.messages.data(), &is_done,
              MPI_STATUSES_IGNORE);
  return is_done != 0;
}

unsigned size_of(MPI_Comm group) {
  int size = 0;
  MPI_Comm_size(group, &size);
  return static_cast<unsigned>(size);
}

} // namespace

// MPI's errors are fatal by default, so no call's result is examined.
unsigned open() {
  const excused_leaks excused;
  setenv("OMPI_MCA_mpi_yield_when_idle", "0",
         /*replace=*/0); // Busy EUs poll too, and idle ones sleep.
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED)
    fail("this MPI library does not let several OS threads take turns");
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  this_node = static_cast<unsigned>(rank);
  node_count = size_of(MPI_COMM_WORLD);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  listen();
  return size_of(host);
}

void close() {
  MPI_Cancel(&arrival);
  MPI_Request_free(&arrival);
  MPI_Finalize();
}

void send(unsigned node, std::vector<char> stream) {
  outgoing &out = in_flight.emplace_back(outgoing{node, std::move(stream), {}});
  for (size_t offset = 0; offset < out.stream.size(); offset += message_size, ++sent)
    MPI_Isend(&out.stream[offset],
              static_cast<int>(std::min(message_size, out.stream.size() - offset)), MPI_BYTE,
              static_cast<int>(node), 0, MPI_COMM_WORLD, &out.messages.emplace_back());
}

bool poll(void (*on_sent)(unsigned node, std::vector<char> stream),
          void (*on_arrival)(unsigned node, bytes message)) {
  constexpr int most_at_once = 32; // So that replies go out under a flood of requests.
  bool has_moved = false;
  for (; !in_flight.empty() && has_left(in_flight.front()); in_flight.pop_front()) {
    on_sent(in_flight.front().node, std::move(in_flight.front().stream));
    has_moved = true;
  }
  for (int count = 0; count < most_at_once; ++count) {
    int has_come = 0;
    int size = 0;
    MPI_Status status;
    MPI_Test(&arrival, &has_come, &status);
    if (has_come == 0)
      break;
    MPI_Get_count(&status, MPI_BYTE, &size);
    on_arrival(static_cast<unsigned>(status.MPI_SOURCE),
               bytes_at(arriving, static_cast<size_t>(size)));
    listen();
    has_moved = true;
  }
  return has_moved;
}

bool is_sending() { return !in_flight.empty(); }
uint64_t messages_sent() { return sent; }

} // namespace earth::nodes::transport
