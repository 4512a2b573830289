# The same tests in three builds, each run under several settings: the runtime reads its settings
# once, so each needs a process of its own.

find_package(nlohmann_json 3.11 REQUIRED)

set(runtime_sources "${PROJECT_SOURCE_DIR}/earth-runtime/src")

# One build of allocator_scenario.cpp. Further arguments go to the compiler.
function(add_allocator_scenario variant runtime name)
  set(target earth_allocators_${variant}_${name})
  add_executable(${target} allocator_scenario.cpp)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${target} PRIVATE ${runtime})
  target_compile_options(${target} PRIVATE ${ARGN})
  add_dependencies(earth_runtime_tests_${variant} ${target})
  if(NOT variant STREQUAL plain)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

function(add_runtime_tests variant runtime)
  set(tests earth_runtime_tests_${variant})
  set(scenarios earth_runtime_scenarios_${variant})

  add_executable(${scenarios} scenarios.c)
  target_link_libraries(${scenarios} PRIVATE ${runtime} ${CMAKE_DL_LIBS})
  target_compile_definitions(${scenarios} PRIVATE
                             EARTH_TEST_PLUGIN="$<TARGET_FILE:earth_runtime_test_plugin>")
  add_dependencies(${scenarios} earth_runtime_test_plugin)

  set(kernels earth_kernel_scenarios_${variant})
  set(stand_in earth_stand_in_device_${variant})
  add_library(${kernels}_objects OBJECT kernel_scenarios.cpp test_kernel.cpp)
  target_link_libraries(${kernels}_objects PUBLIC ${runtime})
  add_executable(${kernels})
  add_executable(${kernels}_reading_flags reads_fp_flags.c)
  target_link_libraries(${kernels} PRIVATE ${kernels}_objects)
  target_link_libraries(${kernels}_reading_flags PRIVATE ${kernels}_objects)
  add_library(${stand_in} MODULE stand_in_device.cpp)
  target_link_libraries(${stand_in} PRIVATE ${runtime})
  target_compile_options(${kernels}_objects PRIVATE -O1)

  add_executable(${tests}
    ambient_state_test.cpp blocking_test.cpp by_hand_test.cpp cpu_quota_test.cpp ending_test.cpp
    exception_test.cpp fault_test.cpp fifo_test.cpp file_read_test.cpp hopeful_test.cpp
    kernel_test.cpp lane_policy_test.cpp loop_test.cpp ordered_test.cpp os_thread_test.cpp
    placement_test.cpp plans.cpp process_test.cpp recursion_test.cpp region_test.cpp
    site_policy_test.cpp site_test.cpp tile_policy_test.cpp tile_test.cpp trace_test.cpp
    # These are hidden in the library.
    "${runtime_sources}/cpu_quota.cpp" "${runtime_sources}/footprint.cpp"
    "${runtime_sources}/lane_policy.cpp" "${runtime_sources}/tile_policy.cpp"
    "${runtime_sources}/placement.cpp" "${runtime_sources}/site_policy.cpp")
  earth_use_googletest(${tests} filesystem fstream thread)
  target_compile_options(${tests} PRIVATE -O1) # Some tests need small stack frames.
  target_include_directories(${tests} PRIVATE "${runtime_sources}")
  target_link_libraries(${tests} PRIVATE ${runtime} nlohmann_json::nlohmann_json GTest::gtest_main)
  target_compile_definitions(${tests} PRIVATE
    EARTH_TEST_SCENARIOS="$<TARGET_FILE:${scenarios}>"
    EARTH_TEST_KERNEL_SCENARIOS="$<TARGET_FILE:${kernels}>"
    EARTH_TEST_ALLOCATORS="${CMAKE_CURRENT_BINARY_DIR}/earth_allocators_${variant}_"
    EARTH_TEST_UNKNOWN_ALLOCATOR="$<TARGET_FILE:earth_unknown_allocator>"
    EARTH_TEST_RUNTIME="$<TARGET_SONAME_FILE:${runtime}>"
    EARTH_TEST_STAND_IN="$<TARGET_FILE:${stand_in}>")
  add_dependencies(${tests} ${scenarios} ${kernels} ${kernels}_reading_flags ${stand_in})
  add_allocator_scenario(${variant} ${runtime} usual)
  if(NOT variant STREQUAL thread)
    add_allocator_scenario(${variant} ${runtime} own_new -DREPLACES_NEW)
  endif()

  # EUs, SU, and the seed of EARTH_STRESS.
  foreach(settings 1,shared, 2,shared, 8,shared, 1,dedicated, 2,dedicated,
                   1,shared,1 2,dedicated,2 8,shared,3)
    string(REGEX MATCH "(.+),(.+),(.*)" matched ${settings})
    set(name runtime.${variant}.eus_${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
    if(CMAKE_MATCH_3)
      string(APPEND name .stress)
    endif()
    add_test(NAME ${name} COMMAND ${tests} --gtest_brief=1 --gtest_filter=-${run_once})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
      "EARTH_EUS=${CMAKE_MATCH_1};EARTH_SU=${CMAKE_MATCH_2};EARTH_STRESS=${CMAKE_MATCH_3};${quick}")
  endforeach()
  add_test(NAME runtime.${variant}.reads_in_pool
           COMMAND ${tests} --gtest_brief=1 --gtest_filter=file_reads.*)
  set_tests_properties(runtime.${variant}.reads_in_pool PROPERTIES ENVIRONMENT
                       "EARTH_EUS=2;EARTH_IO=pool;${quick}")
  add_test(NAME runtime.${variant}.once COMMAND ${tests} --gtest_brief=1 --gtest_filter=${run_once})
  set_tests_properties(runtime.${variant}.once PROPERTIES ENVIRONMENT "${quick}")
endfunction()

set(run_once auto_device.*:lane_policy.*:*once.*:placement.*:quota.*:site_policy.*)
set(quick TSAN_OPTIONS=atexit_sleep_ms=0) # Or every threaded process waits a second at exit.

add_library(earth_runtime_test_plugin MODULE plugin.cpp)
target_link_libraries(earth_runtime_test_plugin PRIVATE earth_runtime)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")
set_target_properties(earth_runtime_test_plugin PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

add_library(earth_unknown_allocator MODULE unknown_allocator.c)

add_runtime_tests(plain earth_runtime)
add_allocator_scenario(plain earth_runtime own_realloc -DREPLACES_REALLOC)
add_allocator_scenario(plain earth_runtime fixed -fno-pic)
target_link_options(earth_allocators_plain_fixed PRIVATE -no-pie)
add_dependencies(earth_runtime_tests_plain earth_unknown_allocator)

foreach(sanitizer thread address)
  set(runtime earth_runtime_${sanitizer})
  string(TOUPPER ${sanitizer} capitals)
  earth_add_runtime(${runtime})
  target_compile_definitions(${runtime} PUBLIC EARTH_SANITIZED EARTH_${capitals}_SANITIZER)
  target_compile_options(${runtime} PUBLIC -fsanitize=${sanitizer} -O1 -gline-tables-only)
  target_link_options(${runtime} PUBLIC -fsanitize=${sanitizer})
  add_runtime_tests(${sanitizer} ${runtime})
  # One compile command for each file is enough for clang-tidy, which would run them all.
  set_target_properties(${runtime} earth_runtime_tests_${sanitizer}
                        earth_runtime_scenarios_${sanitizer} earth_stand_in_device_${sanitizer}
                        earth_kernel_scenarios_${sanitizer}_objects
                        earth_kernel_scenarios_${sanitizer}_reading_flags
                        PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
