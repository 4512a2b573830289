add_subdirectory(graph)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_library(earth_dataflow_compiler STATIC
  application.cpp
  balancing.cpp
  codegen/cxx_text.cpp
  codegen/graph_names.cpp
  codegen/package.cpp
  costs.cpp
  costs_file.cpp
  deployment.cpp
  prediction.cpp
  vectorize.cpp)
earth_precompile_headers(earth_dataflow_compiler fmt/format.h map)
target_link_libraries(earth_dataflow_compiler
  PUBLIC earth_dataflow_graph earth_mapping
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(earth_dataflow_compiler PRIVATE -ffp-contract=off)
