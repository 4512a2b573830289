target_sources(earth_command PRIVATE
  analysis/analyze_command.cpp
  analysis/flow_argument.cpp)
target_link_libraries(earth_command PRIVATE earth_dataflow_graph)
