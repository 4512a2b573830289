find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_executable(earth_command
  commands/back_end.cpp
  commands/command_line.cpp
  commands/main.cpp
  commands/shared_options.cpp
  commands/subprocess.cpp)
earth_precompile_headers(earth_command filesystem fmt/format.h nlohmann/json.hpp)
target_include_directories(earth_command PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(earth_command PROPERTIES OUTPUT_NAME earth)
target_compile_definitions(earth_command PRIVATE EARTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(earth_command PRIVATE earth_schedule CLI11::CLI11 fmt::fmt
                                            nlohmann_json::nlohmann_json)
install(TARGETS earth_command RUNTIME DESTINATION bin)

add_subdirectory(cosched)
add_subdirectory(dataflow)
add_subdirectory(doctor)
add_subdirectory(execution)
add_subdirectory(experiments)
add_subdirectory(mapping)
add_subdirectory(partitioning)

# The tests and scripts/gpu-check build these even when the other benchmarks are off.
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(benchmarks/dataflow EXCLUDE_FROM_ALL)
  add_subdirectory(benchmarks/pairing EXCLUDE_FROM_ALL)
  add_subdirectory(benchmarks/pipelines EXCLUDE_FROM_ALL)
endif()
if(EARTH_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
