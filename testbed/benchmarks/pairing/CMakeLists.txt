set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

add_executable(pairing_benchmark pairing_benchmark.cpp)
target_link_libraries(pairing_benchmark PRIVATE earth_runtime)
add_dependencies(pairing_benchmark earth_device)
earth_add_kernels(pairing_benchmark mix.cu)
if(EARTH_BUILD_BENCHMARKS)
  set_target_properties(pairing_benchmark PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
