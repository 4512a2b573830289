find_package(nlohmann_json 3.11 REQUIRED)

add_executable(testbed_tests command_test.cpp)
earth_use_googletest(testbed_tests filesystem fstream nlohmann/json.hpp)
target_link_libraries(testbed_tests PRIVATE earth_experiments nlohmann_json::nlohmann_json
                                            GTest::gtest_main)
target_compile_definitions(testbed_tests PRIVATE
                           EARTH_COMMAND_DIR="$<TARGET_FILE_DIR:earth_command>")
add_dependencies(testbed_tests earth_command)
add_subdirectory(cosched)
add_subdirectory(dataflow)
add_subdirectory(execution)
add_subdirectory(experiments)
add_subdirectory(mapping)
add_subdirectory(partitioning)
gtest_discover_tests(testbed_tests TEST_PREFIX testbed.)
