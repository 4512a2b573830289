# Debian has libomp for one LLVM at a time, and the tests for LLVM 22 need that one's.
find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  return()
endif()
find_package(TBB REQUIRED)
find_path(STARPU_INCLUDE_DIR starpu.h PATH_SUFFIXES starpu/1.3 starpu/1.4 REQUIRED)
find_library(STARPU_LIBRARY NAMES starpu-1.3 starpu-1.4 REQUIRED)

add_executable(peers_benchmark openmp_peer.cpp peers_benchmark.cpp starpu_peer.cpp tbb_peer.cpp)
target_include_directories(peers_benchmark SYSTEM PRIVATE "${STARPU_INCLUDE_DIR}")
target_link_libraries(peers_benchmark PRIVATE earth_execution earth_experiments benchmark::benchmark
                                              OpenMP::OpenMP_CXX TBB::tbb "${STARPU_LIBRARY}")
