target_sources(earth_command PRIVATE
  map_command.cpp
  mapping_chart.cpp
  mapping_options.cpp
  mapping_report.cpp)
target_link_libraries(earth_command PRIVATE earth_mapping earth_render)
