# libearth-device.so, which the runtime loads when a kernel is to run on a device. It needs no CUDA
# toolkit to build, and no driver to load.

# The tests call this again for a build with a sanitizer.
function(earth_add_device_core target)
  find_package(Boost 1.74 REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  find_package(Threads REQUIRED)
  set(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(sources
      access_log.cpp coherence.cpp cuda_device.cpp cuda_driver.cpp device_backend.cpp
      event_wait.cpp footprint.cpp grids.cpp hand_gpu.cpp host_device.cpp host_queue.cpp
      memory_pool.cpp mirrors.cpp pattern.cpp queue_set.cpp readable.cpp report.cpp residence.cpp
      timeline.cpp uploader.cpp write_back.cpp)
  list(TRANSFORM sources PREPEND "${root}/")
  foreach(source follow_plan kernel_profile lanes measure_pairs open_pairing pairing_device pieces)
    list(APPEND sources "${PROJECT_SOURCE_DIR}/gpu-backend/cosched/runtime/${source}.cpp")
  endforeach()
  add_library(${target} STATIC ${sources})
  earth_precompile_headers(${target} chrono map thread)
  target_include_directories(${target} PUBLIC "${root}" "${PROJECT_SOURCE_DIR}/gpu-backend"
                                              "${PROJECT_SOURCE_DIR}/earth-runtime/include")
  target_link_libraries(${target} PUBLIC Boost::headers Threads::Threads ${CMAKE_DL_LIBS}
                                  PRIVATE nlohmann_json::nlohmann_json)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
endfunction()

earth_add_device_core(earth_device_core)

add_library(earth_device MODULE open_device.cpp)
target_link_libraries(earth_device PRIVATE earth_device_core)
add_dependencies(earth_device earth_cosched_planner)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(earth_device PROPERTIES OUTPUT_NAME earth-device LINK_DEPENDS "${exports}")
# Its OS threads and its exit handler outlive any dlclose.
target_link_options(earth_device PRIVATE LINKER:-z,nodelete LINKER:-z,defs
                                         "LINKER:--version-script=${exports}")
# With a hidden copy of its own, it never calls an operator new that the program has replaced, and
# does not care which C++ library the program has, if any.
target_link_options(earth_device PRIVATE -static-libstdc++)

install(TARGETS earth_device LIBRARY DESTINATION lib)
