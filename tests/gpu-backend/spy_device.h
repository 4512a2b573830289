// Wraps a device, records the calls made to it, and can make any of them fail.
#pragma once

#include "device.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <string_view>
#include <vector>

namespace earth::offload {

struct device_call {
  std::string_view name;
  queue_handle queue = nullptr;
  uint64_t size = 0; // Bytes, or a launch's device threads.
};

class spy_device final : public device {
public:
  explicit spy_device(device &inner) : shown_traits(inner.traits()), inner_(inner) {}

  device_traits shown_traits;
  bool is_recording = true;
  bool is_dry = false; // Every call succeeds, and none is made.
  // Unless it gives `done`, the call gets that status and is not made.
  std::function<status(const device_call &)> fault;

  // After `spared` such calls, all the others fail.
  void fail_calls(std::string_view name, outcome kind, unsigned spared = 0) {
    fault = [name, kind, spared](const device_call &call) mutable -> status {
      if (call.name != name)
        return {};
      if (spared == 0)
        return {kind, "injected into " + std::string(name)};
      --spared;
      return {};
    };
  }

  // All of them, if the name is empty.
  std::vector<device_call> calls(std::string_view name = {}) {
    const std::lock_guard lock(mutex_);
    std::vector<device_call> found;
    std::ranges::copy_if(calls_, std::back_inserter(found), [&](const device_call &call) {
      return name.empty() || call.name == name;
    });
    return found;
  }
  size_t count(std::string_view name = {}) { return calls(name).size(); }
  void forget() {
    const std::lock_guard lock(mutex_);
    calls_.clear();
  }

  const device_traits &traits() const override { return shown_traits; }
  bool is_closing() const override { return inner_.is_closing(); }
  std::unique_ptr<device> open_another(unsigned number) override {
    return inner_.open_another(number);
  }

  status allocate(uint64_t size, device_address &address) override {
    return pass({"allocate", nullptr, size}, [&] { return inner_.allocate(size, address); });
  }
  status recycle(device_address address, uint64_t size) override {
    return pass({"recycle", nullptr, size}, [&] { return inner_.recycle(address, size); });
  }
  status release(device_address address) override {
    return pass({"release"}, [&] { return inner_.release(address); });
  }
  status allocate_staging(uint64_t size, std::byte *&memory) override {
    return pass({"allocate_staging"}, [&] { return inner_.allocate_staging(size, memory); });
  }
  status create_queue(queue_handle &queue) override {
    return pass({"create_queue"}, [&] { return inner_.create_queue(queue); });
  }
  status create_event(event_handle &event) override {
    return pass({"create_event"}, [&] { return inner_.create_event(event); });
  }
  status record(event_handle event, queue_handle queue) override {
    return pass({"record", queue}, [&] { return inner_.record(event, queue); });
  }
  // Not recorded, since a wait makes any number of them.
  status query(event_handle event) override {
    status injected = fault ? fault({"query"}) : status{};
    return injected.ok() && !is_dry ? inner_.query(event) : injected;
  }
  status wait(queue_handle queue, event_handle event) override {
    return pass({"wait", queue}, [&] { return inner_.wait(queue, event); });
  }
  status copy_in(queue_handle queue, device_address to, const std::byte *from,
                 uint64_t size) override {
    return pass({"copy_in", queue, size}, [&] { return inner_.copy_in(queue, to, from, size); });
  }
  status copy_out(queue_handle queue, std::byte *to, device_address from, uint64_t size) override {
    return pass({"copy_out", queue, size}, [&] { return inner_.copy_out(queue, to, from, size); });
  }
  status copy_within(queue_handle queue, device_address to, device_address from,
                     uint64_t size) override {
    return pass({"copy_within", queue, size},
                [&] { return inner_.copy_within(queue, to, from, size); });
  }
  status fill(queue_handle queue, device_address to, uint8_t value, uint64_t size) override {
    return pass({"fill", queue, size}, [&] { return inner_.fill(queue, to, value, size); });
  }
  status load(const earth_kernel &kernel, code_handle &code) override {
    return pass({"load"}, [&] { return inner_.load(kernel, code); });
  }
  status load_entry(const earth_kernel_code &image, const char *name, code_handle &code) override {
    return pass({"load"}, [&] { return inner_.load_entry(image, name, code); });
  }
  status launch(queue_handle queue, code_handle code, const grid &shape,
                const earth_kernel_arguments &arguments) override {
    return pass({"launch", queue, shape.threads()},
                [&] { return inner_.launch(queue, code, shape, arguments); });
  }

private:
  template <class Call> status pass(device_call call, Call make) {
    if (is_recording) {
      const std::lock_guard lock(mutex_);
      calls_.push_back(call);
    }
    status injected = fault ? fault(call) : status{};
    return injected.ok() && !is_dry ? make() : injected;
  }

  device &inner_;
  std::mutex mutex_;
  std::vector<device_call> calls_;
};

} // namespace earth::offload
