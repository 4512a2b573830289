add_executable(mapping_tests bounds_test.cpp schedulers_test.cpp validity_test.cpp)
target_include_directories(mapping_tests PRIVATE "${PROJECT_SOURCE_DIR}")
earth_use_googletest(mapping_tests)
target_link_libraries(mapping_tests PRIVATE earth_mapping mapping_oracles GTest::gtest_main)
gtest_discover_tests(mapping_tests TEST_PREFIX mapping.)

# Apart from the tests, which are not optimised.
add_library(mapping_oracles STATIC oracles.cpp)
target_include_directories(mapping_oracles PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(mapping_oracles PRIVATE earth_graph)
