#include "cosched/runtime/kernel_profile.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace earth::cosched {
namespace {

using json = nlohmann::ordered_json;

constexpr uintmax_t most_bytes = 16 << 20;
constexpr int deepest_nesting = 16;
// Older samples fade, so that a profile follows a program whose data changes.
constexpr double fading = 0.875;

[[noreturn]] void refuse(const std::string &cause) { throw std::runtime_error(cause); }

json parse(const std::string &path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error)
    refuse(error.message());
  if (size > most_bytes)
    refuse("it has more than 16 MiB");
  std::ifstream file(path);
  if (!file)
    refuse(std::strerror(errno));
  const auto limit_depth = [](int depth, json::parse_event_t, json &) {
    if (depth > deepest_nesting)
      refuse("it is nested deeper than 16");
    return true;
  };
  try {
    return json::parse(file, limit_depth);
  } catch (const json::exception &mistake) {
    const std::string_view text = mistake.what();
    refuse(std::string(text.substr(text.find(' ') + 1))); // After the library's own code for it.
  }
}

const json &member(const json &object, const std::string &place, const char *key,
                   bool (json::*is_right)() const noexcept, const char *expected) {
  if (!object.contains(key) || !(object[key].*is_right)())
    refuse(place + key + ": expected " + expected);
  return object[key];
}

} // namespace

void kernel_profile::mean::add(double sample, double its_weight) {
  weight = weight * fading + its_weight;
  value += (sample - value) * its_weight / weight;
}

kernel_profile kernel_profile::read(const std::string &path) {
  const json whole = parse(path);
  if (member(whole, "", "version", &json::is_number, "1") != 1)
    refuse("version: this release reads only version 1");
  kernel_profile result(member(whole, "", "device", &json::is_string, "a string"));
  const auto read_list = [&](const char *list, const char *key, double most, auto entry_for) {
    size_t index = 0;
    for (const json &entry : member(whole, "", list, &json::is_array, "a list")) {
      const std::string place = list + ("[" + std::to_string(index++) + "].");
      const double value = member(entry, place, key, &json::is_number, "a number");
      if (!(value >= 0 && value <= most))
        refuse(place + key + ": expected a number from 0 to " + json(most).dump());
      const double weight =
          entry.contains("weight")
              ? member(entry, place, "weight", &json::is_number, "a number").template get<double>()
              : 0;
      entry_for([&](const char *name) -> std::string {
        return member(entry, place, name, &json::is_string, "a string");
      }) = {value, std::max(weight, 0.0)};
    }
  };
  read_list("kernels", "nanoseconds_per_work", 1e15,
            [&](auto text) -> mean & { return result.times_[text("name")]; });
  read_list("pairs", "speed", 100,
            [&](auto text) -> mean & { return result.speeds_[{text("kernel"), text("beside")}]; });
  return result;
}

void kernel_profile::write(const std::string &path) const {
  json whole = {
      {"version", 1}, {"device", device_}, {"kernels", json::array()}, {"pairs", json::array()}};
  for (const auto &[name, time] : times_)
    whole["kernels"].push_back(
        {{"name", name}, {"nanoseconds_per_work", time.value}, {"weight", time.weight}});
  for (const auto &[names, speed] : speeds_)
    whole["pairs"].push_back({{"kernel", names.first},
                              {"beside", names.second},
                              {"speed", speed.value},
                              {"weight", speed.weight}});
  const std::string target = std::filesystem::weakly_canonical(path);
  const std::string draft = target + "." + std::to_string(gettid()) + ".tmp";
  std::ofstream file(draft);
  file << whole.dump(1, ' ', false, json::error_handler_t::replace) << '\n';
  file.close();
  if (!file || std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(draft.c_str());
    refuse(cause);
  }
}

std::optional<double> kernel_profile::nanoseconds_per_work(const std::string &kernel) const {
  const auto found = times_.find(kernel);
  return found != times_.end() ? std::optional(found->second.value) : std::nullopt;
}

std::optional<double> kernel_profile::speed(const std::string &kernel,
                                            const std::string &beside) const {
  const auto found = speeds_.find({kernel, beside});
  return found != speeds_.end() ? std::optional(found->second.value) : std::nullopt;
}

// A small launch is mostly overhead, so it must count for little.
void kernel_profile::add_time(const std::string &kernel, double nanoseconds, double work) {
  times_[kernel].add(nanoseconds / work, work);
}

void kernel_profile::add_speed(const std::string &kernel, const std::string &beside, double speed) {
  speeds_[{kernel, beside}].add(speed, 1);
}

} // namespace earth::cosched
