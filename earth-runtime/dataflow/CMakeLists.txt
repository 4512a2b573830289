# libearth-dataflow.a, which generated graphs link. It is apart from libearth.so because it needs
# the C++ library.

# The tests call this again for a build with a sanitizer.
function(earth_add_dataflow_library target runtime)
  set(sources buffer.cpp ending.cpp execution.cpp firing.cpp ../holdings/gpu_holdings.cpp layout.cpp
              network.cpp profile.cpp sample_file.cpp workers.cpp)
  list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  add_library(${target} STATIC ${sources})
  earth_precompile_headers(${target} deque map)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..")
  target_link_libraries(${target} PUBLIC ${runtime})
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

earth_add_dataflow_library(earth_dataflow earth_runtime)
set_target_properties(earth_dataflow PROPERTIES OUTPUT_NAME earth-dataflow)
add_dependencies(earth_dataflow earth_device)
earth_export(earth_dataflow dataflow EarthRuntime)
