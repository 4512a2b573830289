# libearth-pipeline.a. It is apart from libearth.so because it needs the C++ library and Highway.
find_package(hwy 1.0 REQUIRED CONFIG)

add_library(earth_pipeline STATIC
  ../holdings/gpu_holdings.cpp
  vector_code.cpp
  cpu_run.cpp
  gpu_run.cpp
  outcome.cpp
  tree.cpp)
earth_precompile_headers(earth_pipeline)
# Highway includes a file again for each instruction set, by its name.
target_include_directories(earth_pipeline PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" ..)
target_link_libraries(earth_pipeline PUBLIC earth_runtime hwy::hwy)
target_compile_features(earth_pipeline PUBLIC cxx_std_20)
set_target_properties(earth_pipeline PROPERTIES OUTPUT_NAME earth-pipeline)
add_dependencies(earth_pipeline earth_device)
earth_export(earth_pipeline pipeline EarthPipeline)
