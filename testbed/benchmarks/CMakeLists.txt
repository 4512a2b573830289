find_package(benchmark REQUIRED)

# Benchmarks stay out of bin/, which holds the commands for users.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

add_subdirectory(cosched_planning)
add_subdirectory(partitioner)
add_subdirectory(peers)
add_subdirectory(reads)
add_subdirectory(runtime)
