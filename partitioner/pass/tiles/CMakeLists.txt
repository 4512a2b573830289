# Apart from the rest of the plugin, since isl's interface throws. No exception leaves this code.
add_library(earth_pass_tiles OBJECT
  Accumulators.cpp
  Arrays.cpp
  AstEmitter.cpp
  Control.cpp
  Evaluator.cpp
  NestDraft.cpp
  NestTests.cpp
  Polynomial.cpp
  Recipes.cpp
  Selects.cpp
  Statements.cpp
  Subscripts.cpp
  TileCode.cpp
  TileEmission.cpp
  TileNest.cpp
  Twins.cpp)
earth_compile_as_pass(earth_pass_tiles <isl/cpp.h>)
target_link_libraries(earth_pass_tiles PUBLIC earth_tiling)
