target_sources(testbed_tests PRIVATE
  analyze_command_test.cpp)
