// What the subcommands that vectorize and map a graph have in common.
#pragma once

#include "dataflow/deployment.h"
#include "testbed/commands/json_report.h"
#include "testbed/dataflow/analysis/flow_argument.h"

namespace earth {

inline constexpr number_range<std::uint64_t> degree_range = {1, std::uint64_t{1} << 30};

struct planning_options {
  flow_argument input;
  std::string costs_file;
  // Empty for the subcommand's own choice.
  std::vector<std::uint64_t> degrees;
  std::vector<std::string> schedulers;
  std::vector<std::string> places;
  dataflow::deployment_request request;
  bool json = false;
};

// What the options name, read and checked.
struct planning_input {
  dataflow::application application;
  dataflow::measured_costs costs;
  dataflow::deployment_request request;

  [[nodiscard]] dataflow::deployment deploy(std::uint64_t degree,
                                            std::string_view scheduler) const {
    return dataflow::deploy(application, costs, degree, scheduler, request);
  }
};

void add_costs_option(command subcommand, std::string &file);
void add_headers_option(command subcommand, std::vector<std::string> &headers);
void add_degrees_option(command subcommand, std::vector<std::uint64_t> &degrees,
                        const std::string &by_default);
void add_planning_options(command subcommand, planning_options &options,
                          const std::string &default_degrees,
                          const std::string &default_schedulers);

// Throws input_error.
planning_input read_planning_input(const planning_options &options);

// Ascending: those at which the busiest edge has about 256 to 65,536 tokens a block.
std::vector<std::uint64_t> usual_degrees(const dataflow::application &given);
// Those that were measured, or else the usual ones.
std::vector<std::uint64_t> degrees_to_try(const planning_input &input);

// The first of those whose throughput is within 2% of the highest.
std::size_t choose_fastest(const std::vector<dataflow::deployment> &plans);

json_report describe_plan(const planning_input &input, const dataflow::deployment &plan);

// The graph's own, and what else the user should know. Each comes once.
std::vector<std::string> notes_on(const planning_input &input,
                                  std::span<const dataflow::deployment> plans);
std::string format_notes(const std::vector<std::string> &notes);

} // namespace earth
