# libearth.so, and the headers that programs include.

file(GLOB_RECURSE EARTH_RUNTIME_HEADERS CONFIGURE_DEPENDS
     RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/include" include/*.h)
foreach(header IN LISTS EARTH_RUNTIME_HEADERS)
  set(copy "${PROJECT_BINARY_DIR}/include/${header}")
  add_custom_command(
    OUTPUT "${copy}"
    COMMAND ${CMAKE_COMMAND} -E copy "${CMAKE_CURRENT_SOURCE_DIR}/include/${header}" "${copy}"
    DEPENDS "include/${header}"
    VERBATIM)
  list(APPEND header_copies "${copy}")
endforeach()
add_custom_target(earth_runtime_headers DEPENDS ${header_copies})

# Static and hidden, so that no program needs liburing to load, or meets ours beside its own.
find_library(EARTH_LIBURING liburing.a REQUIRED)
find_path(EARTH_LIBURING_INCLUDE_DIR liburing.h REQUIRED)

# The tests call this again for builds with sanitizers.
function(earth_add_runtime target)
  set(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(sources
      allocators.cpp auto_placement.cpp biased_lock.cpp blocking_call.cpp blocking_pool.cpp
      budget.cpp by_hand.cpp chunk_log.cpp cpu_quota.cpp device.cpp device_failure.cpp
      device_wait.cpp exceptions.cpp execution_unit.cpp extents.cpp faults.cpp file_read.cpp
      footprint.cpp global_memory.cpp job.cpp network_wait.cpp operations.cpp sibling_library.cpp
      heap_growth.cpp hopeful.cpp idle.cpp in_order.cpp io_ring.cpp join.cpp kernel.cpp
      kernel_visit.cpp lane_policy.cpp lanes.cpp loop.cpp machine_x86_64.S ordered_loop.cpp os.cpp
      output_file.cpp placement.cpp process.cpp ready_queue.cpp region.cpp ring_reads.cpp
      ring_watcher.cpp scheduler.cpp scope.cpp scratch.cpp settings.cpp shared_queue.cpp
      shelter.cpp signal_handlers.cpp site.cpp site_policy.cpp stack.cpp stats.cpp stay.cpp
      synchronization_unit.cpp system_libraries.cpp tile_policy.cpp tile_table.cpp tiles.cpp
      timer.cpp trace.cpp trace_log.cpp undo.cpp watchdog.cpp)
  list(TRANSFORM sources PREPEND "${root}/src/")
  add_library(${target} SHARED ${sources})
  earth_precompile_headers(${target})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}/include>"
                                              "$<INSTALL_INTERFACE:include>")
  target_include_directories(${target} SYSTEM PRIVATE "${EARTH_LIBURING_INCLUDE_DIR}")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS} "${EARTH_LIBURING}")
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,liburing.a)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-ftls-model=initial-exec;-fasynchronous-unwind-tables>")
  # Its OS threads outlive any dlclose.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
endfunction()

earth_add_runtime(earth_runtime)
add_dependencies(earth_runtime earth_runtime_headers)
set_target_properties(earth_runtime PROPERTIES OUTPUT_NAME earth SOVERSION 1)

# C programs link to it too, so it uses nothing from libstdc++ that is not in a header, and
# --as-needed then drops that library. Exceptions pass through by the unwind tables alone.
target_compile_options(earth_runtime PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>")
target_link_options(earth_runtime PRIVATE -nostdlib++ LINKER:--as-needed LINKER:-z,defs)

earth_export(earth_runtime runtime EarthRuntime)
install(DIRECTORY include/ DESTINATION include)
