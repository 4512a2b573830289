# Debian's libLLVM exports the isl inside Polly, which would stand in for parts of a shared libisl.
# So isl is linked in, and the plugin hides it.
find_library(EARTH_LIBISL libisl.a REQUIRED)
find_library(EARTH_LIBGMP gmp REQUIRED)
find_path(EARTH_ISL_INCLUDE_DIR isl/cpp.h REQUIRED)

add_library(earth_tiling STATIC
  body_schedule.cpp
  components.cpp
  cycle_check.cpp
  dependences.cpp
  gains.cpp
  integer_sets.cpp
  levels.cpp
  linear_form.cpp
  natural_hyperplanes.cpp
  nest.cpp
  register_blocks.cpp
  skewing.cpp
  tile_graph.cpp
  tile_sizes.cpp
  tiling.cpp)
target_include_directories(earth_tiling PUBLIC ..)
target_include_directories(earth_tiling SYSTEM PUBLIC "${EARTH_ISL_INCLUDE_DIR}")
# Designated initializers leave out the fields that have defaults.
target_compile_options(earth_tiling PUBLIC -Wno-missing-field-initializers)
earth_precompile_headers(earth_tiling isl/cpp.h)
target_link_libraries(earth_tiling PUBLIC earth_schedule "${EARTH_LIBISL}" "${EARTH_LIBGMP}")
# See integer_sets.cpp.
target_link_options(earth_tiling INTERFACE LINKER:--wrap=stderr)
