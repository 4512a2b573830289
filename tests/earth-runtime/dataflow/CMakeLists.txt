set(graphs "${PROJECT_SOURCE_DIR}/examples/dataflow")
earth_add_dataflow(fir_graph GRAPH "${graphs}/fir.dif" DEGREE 1 3 100 512 CPUS 2 GPUS 1
                   SCHEDULER balanced single-gpu)

add_executable(dataflow_runtime_tests
  actors_test.cpp benchmarks_test.cpp execution_test.cpp gpu_test.cpp random_graphs_test.cpp)
earth_use_googletest(dataflow_runtime_tests filesystem fstream random)
target_link_libraries(dataflow_runtime_tests PRIVATE earth_swip_benchmarks fir_graph GTest::gtest_main)
target_compile_definitions(dataflow_runtime_tests PRIVATE EARTH_TEST_GRAPHS="${graphs}")

# The protocol between workers, under ThreadSanitizer.
earth_add_dataflow_library(earth_dataflow_thread earth_runtime_thread)
add_executable(dataflow_runtime_tests_thread random_graphs_test.cpp)
target_include_directories(dataflow_runtime_tests_thread PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(dataflow_runtime_tests_thread PRIVATE -O0)
target_link_libraries(dataflow_runtime_tests_thread PRIVATE earth_dataflow_thread earth_dataflow_compiler
                      GTest::gtest_main)
set_target_properties(earth_dataflow_thread dataflow_runtime_tests_thread
                      PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(add_dataflow_test name program filter)
  add_test(NAME dataflow.runtime.${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(dataflow.runtime.${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

add_dataflow_test(cpus_1 dataflow_runtime_tests * EARTH_DEVICE=none EARTH_EUS=1)
add_dataflow_test(cpus_2 dataflow_runtime_tests * EARTH_DEVICE=none EARTH_EUS=2)
add_dataflow_test(host_device dataflow_runtime_tests * EARTH_DEVICE=host EARTH_EUS=2)
add_dataflow_test(stress dataflow_runtime_tests random_graphs.* EARTH_DEVICE=host EARTH_EUS=4 EARTH_STRESS=1)
add_dataflow_test(thread_sanitizer dataflow_runtime_tests_thread * EARTH_DEVICE=none EARTH_EUS=3
                  TSAN_OPTIONS=atexit_sleep_ms=0)
if(EARTH_NVCC)
  add_dataflow_test(cuda_stand_in dataflow_runtime_tests generated_graphs.* EARTH_DEVICE=cuda
                    "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/fake-cuda")
endif()
