// How long kernels take, alone and in pairs, and the file that keeps it. docs/gpu-pairing.md has
// the format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace earth::cosched {

// Kernels are known by name.
class kernel_profile {
public:
  explicit kernel_profile(std::string device) : device_(std::move(device)) {}

  // These throw std::runtime_error with the place and the cause.
  static kernel_profile read(const std::string &path);
  void write(const std::string &path) const;

  // cuda or host.
  [[nodiscard]] const std::string &device() const { return device_; }
  [[nodiscard]] std::optional<double> nanoseconds_per_work(const std::string &kernel) const;
  [[nodiscard]] std::optional<double> speed(const std::string &kernel,
                                            const std::string &beside) const;

  void add_time(const std::string &kernel, double nanoseconds, double work);
  void add_speed(const std::string &kernel, const std::string &beside, double speed);

private:
  struct mean {
    double value = 0;
    double weight = 0;

    void add(double sample, double its_weight);
  };

  std::string device_;
  std::map<std::string, mean> times_;
  std::map<std::pair<std::string, std::string>, mean> speeds_;
};

} // namespace earth::cosched
