find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)

set(EARTH_DATAFLOW_SAMPLES "${PROJECT_SOURCE_DIR}/../shared/data/dataflow" CACHE PATH
    "Graphs of SDF3 and LibreDF with a repetitions.csv; their test is skipped without them")

add_executable(dataflow_graph_tests
  analysis_test.cpp
  dif_test.cpp
  sdf3_test.cpp
  simulation_test.cpp)
target_include_directories(dataflow_graph_tests PRIVATE "${PROJECT_SOURCE_DIR}")
earth_use_googletest(dataflow_graph_tests filesystem random)
target_compile_definitions(dataflow_graph_tests PRIVATE
                           EARTH_DATAFLOW_SAMPLES="${EARTH_DATAFLOW_SAMPLES}"
                           EARTH_DIF_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
target_link_libraries(dataflow_graph_tests PRIVATE earth_dataflow_graph GTest::gtest_main)
gtest_discover_tests(dataflow_graph_tests TEST_PREFIX dataflow_graph.)

# Only on request, as it compiles the library again with the sanitizers.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  get_target_property(library_sources earth_dataflow_graph SOURCES)
  list(TRANSFORM library_sources PREPEND "${PROJECT_SOURCE_DIR}/partitioner/dataflow/graph/")
  add_executable(dif_fuzzer EXCLUDE_FROM_ALL dif_fuzzer.cpp ${library_sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(dif_fuzzer PRIVATE ${sanitizers} -O1 -gline-tables-only -UNDEBUG)
  target_compile_definitions(dif_fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_options(dif_fuzzer PRIVATE ${sanitizers})
  target_include_directories(dif_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(dif_fuzzer PRIVATE earth_graph Boost::headers fmt::fmt pugixml::pugixml)
endif()
