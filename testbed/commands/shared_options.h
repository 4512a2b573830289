// Options that mean the same in several subcommands.
#pragma once

#include "schedule/algorithms.h"
#include "testbed/commands/command_line.h"

namespace earth {

// Keeps a generated file well within what the reader accepts.
inline constexpr number_range<node_index> generated_sizes = {0, 1'000'000};

void add_json_option(command subcommand, bool &json);

void add_seed_option(command subcommand, std::uint64_t &seed);

// For --help: a line for each algorithm.
std::string describe_algorithms();

// Throws input_error, which lists the names.
const algorithm &algorithm_named(const std::string &name);

void add_algorithm_option(command subcommand, const algorithm *&method);

// --machine, or else --eus and --switch-cost. Empty after parsing if the user gave neither.
void add_machine_options(command subcommand, std::optional<machine> &target);

// Throws input_error, from the named subcommand, if there is none.
const machine &required_machine(const std::optional<machine> &target, std::string_view subcommand);

// For the subcommands that know no network: one node of the machine, with a note if it has more.
machine keep_to_one_node(const machine &target);

} // namespace earth
