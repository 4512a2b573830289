find_package(rapidcheck REQUIRED)

add_executable(schedule_tests
  across_nodes_test.cpp
  algorithms_test.cpp
  event_list_test.cpp
  exact_test.cpp
  planner_test.cpp
  properties_test.cpp
  search_test.cpp)
target_include_directories(schedule_tests PRIVATE "${PROJECT_SOURCE_DIR}")
earth_use_googletest(schedule_tests)
target_link_libraries(schedule_tests PRIVATE earth_schedule rapidcheck GTest::gtest_main)
# Seeded under CTest. Run by hand, the program draws a new seed and prints it.
gtest_discover_tests(schedule_tests TEST_PREFIX schedule.
                     PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=500")
