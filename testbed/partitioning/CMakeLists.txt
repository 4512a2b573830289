target_sources(earth_command PRIVATE
  convert_command.cpp
  graph_argument.cpp
  network_options.cpp
  partition_command.cpp
  partition_report.cpp
  score_command.cpp)
target_link_libraries(earth_command PRIVATE earth_formats)
