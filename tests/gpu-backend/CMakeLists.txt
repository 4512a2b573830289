# The device library, on the host device and on a stand-in for the CUDA driver.

add_library(earth_fake_cuda SHARED fake-cuda/driver.cpp)
target_include_directories(earth_fake_cuda PRIVATE "${PROJECT_SOURCE_DIR}/gpu-backend/device"
                                                   "${PROJECT_SOURCE_DIR}/earth-runtime/include")
set_target_properties(earth_fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/fake-cuda")

function(add_device_tests variant core)
  set(tests earth_device_tests_${variant})
  add_executable(${tests} main.cpp model_test.cpp ordering_test.cpp pairing_test.cpp report_test.cpp
                          rig.cpp test_loop.cpp ${ARGN})
  earth_use_googletest(${tests} random thread)
  target_compile_options(${tests} PRIVATE -O1) # The model goes over memory byte by byte.
  target_link_libraries(${tests} PRIVATE ${core})
  target_compile_definitions(${tests} PRIVATE
                             EARTH_TEST_FAKE_CUDA="$<TARGET_FILE:earth_fake_cuda>"
                             EARTH_TEST_DEVICE_LIBRARY="$<TARGET_FILE:earth_device>")
  add_dependencies(${tests} earth_fake_cuda earth_device)
  add_test(NAME device.${variant} COMMAND ${tests} --gtest_brief=1)
endfunction()

add_device_tests(plain earth_device_core
  cuda_declarations_test.cpp cuda_device_test.cpp data_test.cpp fault_test.cpp grids_test.cpp
  host_device_test.cpp library_test.cpp pattern_test.cpp)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  set_source_files_properties(cuda_declarations_test.cpp PROPERTIES
    COMPILE_DEFINITIONS EARTH_TEST_HAS_CUDA_H)
  target_include_directories(earth_device_tests_plain SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
else()
  message(WARNING "No CUDA toolkit: left out the check of the driver's declarations against cuda.h")
endif()

# On the host device, a missing wait between two queues is a race that the sanitizer sees.
earth_add_device_core(earth_device_core_thread)
target_compile_options(earth_device_core_thread PUBLIC -fsanitize=thread -O1 -gline-tables-only)
target_link_options(earth_device_core_thread PUBLIC -fsanitize=thread)
add_device_tests(thread earth_device_core_thread)
set_tests_properties(device.thread PROPERTIES ENVIRONMENT TSAN_OPTIONS=atexit_sleep_ms=0)
set_target_properties(earth_device_core_thread earth_device_tests_thread
                      PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
