target_sources(testbed_tests PRIVATE
  analyze_command_test.cpp planning_commands_test.cpp)
target_compile_definitions(testbed_tests PRIVATE EARTH_TEST_GRAPHS="${PROJECT_SOURCE_DIR}/examples/dataflow")
