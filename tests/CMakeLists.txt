find_package(GTest REQUIRED)
include(GoogleTest)

# Test programs stay out of bin/, which holds the commands for users.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

# Further arguments are headers to precompile. Optimising GoogleTest's macros takes far longer than
# running them, and the libraries under test stay optimised.
function(earth_use_googletest target)
  earth_precompile_headers(${target} gmock/gmock.h gtest/gtest.h ${ARGN})
  target_link_libraries(${target} PRIVATE GTest::gmock)
  target_compile_options(${target} PRIVATE -O0 -Wno-dangling-else) # The macros have an if.
endfunction()

add_subdirectory(partitioner/graph)
add_subdirectory(partitioner/schedule)
add_subdirectory(partitioner/mapping)
add_subdirectory(partitioner/dataflow)
add_subdirectory(partitioner/tiling)
add_subdirectory(earth-runtime)
add_subdirectory(earth-runtime/dataflow)
add_subdirectory(earth-runtime/pipeline)
add_subdirectory(models)
add_subdirectory(gpu-backend)
add_subdirectory(gpu-backend/cosched)
add_subdirectory(testbed)
add_subdirectory(lit)
