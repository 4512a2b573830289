# libearth-mpi.so, which the runtime loads when a program that has a use for nodes is started by an MPI
# launcher. It is left out where MPI is not installed.

find_package(MPI 3.0 QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(NOTICE "No MPI found: programs will run on one node")
  return()
endif()

add_library(earth_mpi MODULE
  accesses.cpp channels.cpp code_names.cpp gather.cpp heap.cpp invocations.cpp job_end.cpp
  open_nodes.cpp read_cache.cpp segments.cpp shares.cpp spread_loop.cpp transport.cpp)
earth_precompile_headers(earth_mpi chrono cstring deque forward_list)
# Designated initializers leave out the fields that have defaults.
target_compile_options(earth_mpi PRIVATE -Wno-missing-field-initializers)
target_compile_definitions(earth_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_include_directories(earth_mpi SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
# Depending on the runtime puts this library's destructor before the one that writes EARTH_STATS.
target_link_libraries(earth_mpi PRIVATE earth_runtime ${MPI_C_LIBRARIES})
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(earth_mpi PROPERTIES OUTPUT_NAME earth-mpi LINK_DEPENDS "${exports}"
                                           CXX_VISIBILITY_PRESET hidden)
# The C++ library is its own for the same reasons as the device library's.
target_link_options(earth_mpi PRIVATE -static-libstdc++ LINKER:-z,nodelete LINKER:-z,defs
                                      "LINKER:--version-script=${exports}")

add_dependencies(earthcc earth_mpi)

install(TARGETS earth_mpi LIBRARY DESTINATION lib)
