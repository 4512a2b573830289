// The experiment's results beside the paper's: for people, for programs and as a page.
#pragma once

#include "testbed/cosched/experiment/experiment.h"
#include "testbed/experiments/render/data_table.h"

namespace earth::cosched_experiment {

// The file's name without its folders, unless another subject has the same.
std::string label_of(const design &plan, std::size_t subject);

// What was simulated, and how it differs from the paper's setting.
std::vector<std::string> describe_design(const design &plan);

data_table compare_with_paper(const design &plan, const results &found);

// A paragraph for each subject, and one on preempted tasks.
std::vector<std::string> explain_differences(const design &plan, const results &found);

// What the differences come from: the pairs, the number of tasks and the spread of durations.
std::vector<data_table> tabulate_causes(const design &plan, const results &found);

std::string format_for_people(const design &plan, const results &found);
std::string format_json(const design &plan, const results &found);
std::string format_page(const design &plan, const results &found);

} // namespace earth::cosched_experiment
