add_library(earth_execution STATIC busy_work.cpp calibration.cpp execution_check.cpp
                                   gathering.cpp measurement.cpp threaded_graph.cpp)
earth_precompile_headers(earth_execution chrono fmt/core.h)
target_include_directories(earth_execution PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(earth_execution PUBLIC earth_schedule earth_runtime PRIVATE fmt::fmt)

target_sources(earth_command PRIVATE calibrate_command.cpp network_calibration.cpp run_command.cpp)
target_link_libraries(earth_command PRIVATE earth_execution)
set_target_properties(earth_command PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
