set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

add_executable(queens_benchmark queens_benchmark.cpp plain_queens.c)
target_link_libraries(queens_benchmark PRIVATE queens)
earth_add_kernels(queens_benchmark thread_per_board.cu)
# The flags of scripts/compare. The GPU's machine may have an older processor, but does not run it.
set_source_files_properties(plain_queens.c PROPERTIES COMPILE_OPTIONS "-O2;-march=native")
if(EARTH_BUILD_BENCHMARKS)
  set_target_properties(queens_benchmark PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()

add_executable(tree_check tree_check.cpp)
target_link_libraries(tree_check PRIVATE Earth::pipeline)
earth_add_kernels(tree_check tree_check.cu)

add_subdirectory(dna)
