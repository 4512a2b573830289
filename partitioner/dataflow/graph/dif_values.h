// What the values of a DIF graph mean, given its parameters.
#pragma once

#include "dataflow/graph/assembly.h"
#include "dataflow/graph/dif_syntax.h"

#include <map>

namespace earth::dataflow::dif {

// The parameters that one use of a graph sees. They are held in the flat graph.
class scope {
public:
  scope(const input_file &file, std::vector<parameter> &flat, size_guard &guard)
      : file_(file), flat_(flat), guard_(guard) {}

  // It has no effect on a parameter that was passed.
  void declare(const assignment &declared, const std::string &prefix);
  // From a refinement in `outer`: a value, or the name of a parameter there, which this one then
  // stands for.
  void pass(const assignment &argument, const scope &outer, const std::string &prefix);

  [[nodiscard]] std::vector<std::uint64_t> rates(const assignment &setting) const;
  [[nodiscard]] std::uint64_t delay(const assignment &setting) const;
  // One of the attributes that graph.h sets apart, or any other.
  void set_attribute(actor &who, const assignment &setting) const;

private:
  [[nodiscard]] file_place at(const assignment &setting) const;
  [[nodiscard]] const parameter *parameter_named_by(const value &given) const;
  // Null unless the value names a parameter.
  [[nodiscard]] const value *preset_of(file_place place, const value &given) const;
  [[nodiscard]] const std::string &single_word(file_place place, const value &given) const;
  [[nodiscard]] std::vector<std::string> words(const assignment &setting) const;
  [[nodiscard]] value with_flat_names(file_place place, value given) const;

  const input_file &file_;
  std::vector<parameter> &flat_;
  size_guard &guard_;
  std::map<std::string, std::size_t> index_of_;
};

} // namespace earth::dataflow::dif
