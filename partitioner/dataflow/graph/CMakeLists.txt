find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)

add_library(earth_dataflow_graph STATIC
  assembly.cpp
  buffers.cpp
  dif_flattening.cpp
  dif_library.cpp
  dif_parser.cpp
  dif_scanner.cpp
  dif_values.cpp
  formats.cpp
  liveness.cpp
  parts.cpp
  repetitions.cpp
  sdf3_file.cpp
  token_game.cpp)
earth_precompile_headers(earth_dataflow_graph fmt/core.h map numeric)
target_link_libraries(earth_dataflow_graph PUBLIC earth_graph
                      PRIVATE Boost::headers fmt::fmt pugixml::pugixml)
