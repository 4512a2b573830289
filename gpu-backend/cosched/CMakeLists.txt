find_path(EARTH_CLP_INCLUDE_DIR ClpSimplex.hpp PATH_SUFFIXES coin coin-or REQUIRED)
find_library(EARTH_CLP Clp REQUIRED)
find_library(EARTH_COIN_UTILS CoinUtils REQUIRED)
find_path(EARTH_LEMON_INCLUDE_DIR lemon/matching.h REQUIRED)

add_library(earth_cosched STATIC
  arrivals.cpp assignments.cpp caterpillar_cover.cpp caterpillar_walk.cpp co_execution_graph.cpp
  linear_program.cpp lower_bound.cpp matching.cpp max_pair.cpp methods.cpp one_gpu.cpp
  several_gpus.cpp violations.cpp workload.cpp)
set_target_properties(earth_cosched PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(earth_cosched PUBLIC "${PROJECT_SOURCE_DIR}/gpu-backend")
target_include_directories(earth_cosched SYSTEM PRIVATE "${EARTH_CLP_INCLUDE_DIR}"
                                                        "${EARTH_LEMON_INCLUDE_DIR}")
target_link_libraries(earth_cosched PRIVATE "${EARTH_CLP}" "${EARTH_COIN_UTILS}")
# LEMON calls members of std::allocator that C++20 removed. Only its headers are used.
set_source_files_properties(matching.cpp PROPERTIES COMPILE_OPTIONS -std=c++17
                                                    COMPILE_DEFINITIONS LEMON_ONLY_TEMPLATES)
