target_sources(earth_command PRIVATE
  analysis/analyze_command.cpp
  analysis/flow_argument.cpp
  exploration.cpp
  explore_command.cpp
  generate_command.cpp
  planning_options.cpp
  profile_command.cpp
  vectorize_command.cpp)
target_link_libraries(earth_command PRIVATE earth_dataflow_compiler)
add_dependencies(earth_command earth_dataflow)
