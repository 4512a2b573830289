target_sources(testbed_tests PRIVATE
  convert_command_test.cpp
  network_options_test.cpp
  partition_command_test.cpp
  score_command_test.cpp)
