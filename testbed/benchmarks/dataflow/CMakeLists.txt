set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

# The tests use these too.
set(graphs "${PROJECT_SOURCE_DIR}/examples/dataflow")
foreach(graph swip_2x5 swip_4x4)
  earth_add_dataflow(${graph} GRAPH "${graphs}/${graph}.dif" DEGREE 4096 CPUS 2 GPUS 1
                     SCHEDULER balanced single-gpu)
endforeach()
add_library(earth_swip_benchmarks INTERFACE)
target_include_directories(earth_swip_benchmarks INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(earth_swip_benchmarks INTERFACE swip_2x5 swip_4x4 earth_dataflow_compiler)
target_compile_options(earth_swip_benchmarks INTERFACE -ffp-contract=off)

add_executable(dataflow_benchmark dataflow_benchmark.cpp)
target_link_libraries(dataflow_benchmark PRIVATE earth_swip_benchmarks fmt::fmt)
if(EARTH_BUILD_BENCHMARKS)
  set_target_properties(dataflow_benchmark PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
