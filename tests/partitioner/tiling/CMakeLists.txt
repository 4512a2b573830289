add_executable(tiling_tests cycle_property_test.cpp tiling_test.cpp)
earth_use_googletest(tiling_tests isl/cpp.h)
target_link_libraries(tiling_tests PRIVATE earth_tiling GTest::gtest_main)
gtest_discover_tests(tiling_tests TEST_PREFIX tiling.)
