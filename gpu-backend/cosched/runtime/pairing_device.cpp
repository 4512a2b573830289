// A long kernel is *held* instead of launched, and that blocks its queue. An operation on a blocked
// queue or event is put off, and blocks its own queue and event in turn. So the held kernels are
// independent of one another, and are a *batch*. Once the batch has been given to the lanes, what
// was put off is submitted again in order, which may hold the next batch.
//
// A batch gathers for a moment, and for as long as both lanes are busy. An OS thread waits for that
// rather than the SU, which polls only while somebody waits for the device, whereas the host may go
// on computing.
#include "cosched/runtime/pairing_device.h"

#include "device/neutral_scope.h"

#include <boost/crc.hpp>
#include <condition_variable>
#include <cstring>
#include <set>
#include <thread>
#include <utility>

namespace earth::cosched {
namespace {

using namespace offload;
using clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Holding and planning take some hundreds of µs.
constexpr double shortest_held_nanoseconds = 1e6;
// A kernel waits for company for this share of its time.
constexpr double gathering_share = 0.02;
constexpr auto longest_gathering = 500ms;
// It gathers no longer than this after somebody first waits for it.
constexpr auto gathering_when_awaited = 1ms, the_same_when_measuring = 20ms;

// The checksum tells apart the kernels of one function, and one that has been changed.
std::string name_for(std::string name, const earth_kernel_code &image) {
  const char *ptx = reinterpret_cast<const char *>(&image + 1);
  boost::crc_32_type sum;
  sum.process_bytes(ptx, std::strlen(ptx));
  for (char &letter : name)
    letter = letter >= ' ' && letter <= '~' ? letter : '?';
  return *ptx != '\0' ? name + "#" + std::to_string(sum.checksum()) : name;
}

class pairing_device final : public device {
public:
  pairing_device(device &inner, pairing policy)
      : inner_(inner), policy_(std::move(policy)), times_(policy_.profile) {}

  const device_traits &traits() const override { return inner_.traits(); }
  bool is_closing() const override { return inner_.is_closing(); }
  std::unique_ptr<device> open_another(unsigned number) override {
    return inner_.open_another(number);
  }
  status allocate(uint64_t size, device_address &address) override {
    return inner_.allocate(size, address);
  }
  status recycle(device_address address, uint64_t size) override {
    return inner_.recycle(address, size);
  }
  status release(device_address address) override { return inner_.release(address); }
  status allocate_staging(uint64_t size, std::byte *&memory) override {
    return inner_.allocate_staging(size, memory);
  }
  status create_queue(queue_handle &queue) override { return inner_.create_queue(queue); }
  status create_event(event_handle &event) override { return inner_.create_event(event); }

  status record(event_handle event, queue_handle queue) override {
    return submit({queue, event, [=, this] { return inner_.record(event, queue); }});
  }
  status wait(queue_handle queue, event_handle event) override {
    return submit({queue, event, [=, this] { return inner_.wait(queue, event); }, true});
  }
  status copy_in(queue_handle queue, device_address to, const std::byte *from,
                 uint64_t size) override {
    return submit({queue, nullptr, [=, this] { return inner_.copy_in(queue, to, from, size); }});
  }
  status copy_out(queue_handle queue, std::byte *to, device_address from, uint64_t size) override {
    return submit({queue, nullptr, [=, this] { return inner_.copy_out(queue, to, from, size); }});
  }
  status copy_within(queue_handle queue, device_address to, device_address from,
                     uint64_t size) override {
    return submit(
        {queue, nullptr, [=, this] { return inner_.copy_within(queue, to, from, size); }});
  }
  status fill(queue_handle queue, device_address to, uint8_t value, uint64_t size) override {
    return submit({queue, nullptr, [=, this] { return inner_.fill(queue, to, value, size); }});
  }
  status launch(queue_handle queue, code_handle code, const grid &shape,
                const earth_kernel_arguments &arguments) override {
    return submit({queue, nullptr,
                   [=, this] { return launch_or_hold({"", queue, code, shape, arguments}); }});
  }

  status query(event_handle event) override {
    const std::lock_guard lock(mutex_);
    if (!failure_.ok()) // What did start may still be using the caller's memory.
      return inner_.query(event).kind == outcome::pending ? status{outcome::pending} : failure_;
    if (!unrecorded_.contains(event))
      return inner_.query(event);
    if (const auto latest =
            clock::now() + (policy_.keep ? the_same_when_measuring : gathering_when_awaited);
        deadline_ > latest) {
      deadline_ = latest;
      deadline_moved_.notify_one();
    }
    return {outcome::pending};
  }

  status load(const earth_kernel &kernel, code_handle &code) override {
    return note_name(inner_.load(kernel, code), code, kernel.loop->head.place, *kernel.code);
  }
  status load_entry(const earth_kernel_code &image, const char *name, code_handle &code) override {
    return note_name(inner_.load_entry(image, name, code), code, name, image);
  }

private:
  struct operation {
    queue_handle queue;
    event_handle event;
    std::function<status()> make; // With the lock held.
    bool only_waits = false;
  };

  status note_name(status loaded, const code_handle &code, const char *name,
                   const earth_kernel_code &image) {
    const std::lock_guard lock(mutex_);
    if (loaded.ok() && !names_.contains(code))
      names_[code] = name_for(name, image);
    return loaded;
  }

  status submit(operation next) {
    const std::lock_guard lock(mutex_);
    if (failure_.ok())
      return make_or_put_off(std::move(next));
    return next.event != nullptr && !next.only_waits ? next.make() : failure_;
  }

  // A wait that is put off must still find the event as it is now, so a later record follows it.
  status make_or_put_off(operation next) {
    if (!blocked_queues_.contains(next.queue) && !unrecorded_.contains(next.event) &&
        (next.only_waits || !awaited_later_.contains(next.event)))
      return next.make();
    blocked_queues_.insert(next.queue);
    if (next.event != nullptr)
      (next.only_waits ? awaited_later_ : unrecorded_).insert(next.event);
    put_off_.push_back(std::move(next));
    return {};
  }

  status launch_or_hold(ready_kernel kernel) {
    kernel.name = names_[kernel.code];
    const std::optional<double> pace = times_.nanoseconds_per_work(kernel.name);
    kernel.nanoseconds = pace.value_or(0) * kernel.work();
    const bool is_worth_holding =
        pace ? kernel.nanoseconds >= shortest_held_nanoseconds : policy_.keep != nullptr;
    if (!is_worth_holding || kernel.arguments.merge_count != 0)
      return inner_.launch(kernel.queue, kernel.code, kernel.shape, kernel.arguments);

    const std::chrono::duration<double, std::nano> longest = longest_gathering,
                                                   share{gathering_share * kernel.nanoseconds};
    const auto until = clock::now() + std::chrono::duration_cast<clock::duration>(
                                          policy_.keep ? longest : std::min(share, longest));
    deadline_ = held_.empty() ? until : std::max(deadline_, until);
    blocked_queues_.insert(kernel.queue);
    held_.push_back(std::move(kernel));
    return start_dispatcher();
  }

  status start_dispatcher() try {
    if (!std::exchange(has_dispatcher_, true)) {
      const neutral_scope neutral;
      std::thread(&pairing_device::dispatch, this).detach();
    }
    return {};
  } catch (const std::system_error &error) {
    return failure_ = {outcome::failed,
                       std::string("cannot start the OS thread that pairs kernels: ") +
                           error.what()};
  }

  void dispatch() {
    std::unique_lock lock(mutex_);
    while (!held_.empty() && failure_.ok()) {
      while (clock::now() < deadline_)
        deadline_moved_.wait_until(lock, clock::time_point(deadline_));
      lock.unlock();
      status result = run_batch();
      if (!result.ok() && lanes_)
        lanes_->drain();
      lock.lock();
      if (policy_.keep)
        times_ = policy_.profile;
      failure_ = result.ok() ? submit_again() : std::move(result);
    }
    has_dispatcher_ = false;
  }

  // Without the lock. The batch's queues stay blocked meanwhile.
  status run_batch() try {
    if (!lanes_)
      lanes_.emplace(inner_);
    const unsigned idle_lane = lanes_->await_idle_lane();
    const std::vector<ready_kernel> batch = [&] {
      const std::lock_guard lock(mutex_);
      return std::exchange(held_, {});
    }();
    if (policy_.keep) {
      measure_pairs(*lanes_, batch, policy_.profile);
      policy_.keep(policy_.profile);
    } else {
      follow_plan(*lanes_, idle_lane, batch, policy_.profile, policy_.how);
    }
    if (policy_.count != nullptr)
      policy_.count(batch.size(), std::exchange(lanes_->launches, 0));
    return {};
  } catch (const lane_failure &failure) {
    return {outcome::failed, failure.cause.cause};
  } catch (const std::exception &error) {
    return {outcome::failed, error.what()};
  }

  status submit_again() {
    blocked_queues_.clear();
    unrecorded_.clear();
    awaited_later_.clear();
    for (const ready_kernel &kernel : held_)
      blocked_queues_.insert(kernel.queue);
    for (operation &next : std::exchange(put_off_, {}))
      if (status result = make_or_put_off(std::move(next)); !result.ok())
        return {outcome::failed, std::move(result.cause)};
    return {};
  }

  device &inner_;
  // The dispatcher's alone, but for the functions.
  pairing policy_;
  std::optional<lanes> lanes_;

  std::mutex mutex_;
  std::condition_variable deadline_moved_;
  kernel_profile times_; // A copy, since the dispatcher measures without the lock.
  std::map<code_handle, std::string> names_;
  std::vector<ready_kernel> held_;
  std::vector<operation> put_off_;
  std::set<queue_handle> blocked_queues_;
  std::set<event_handle> unrecorded_, awaited_later_;
  clock::time_point deadline_;
  bool has_dispatcher_ = false;
  status failure_; // Of what its caller was told had succeeded. It ends the device.
};

} // namespace

std::unique_ptr<device> make_pairing_device(device &inner, pairing policy) {
  return std::make_unique<pairing_device>(inner, std::move(policy));
}

} // namespace earth::cosched
