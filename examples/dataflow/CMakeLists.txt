# This is also a project by itself, for an installed earth.
cmake_minimum_required(VERSION 3.25)
project(Echo CXX)
if(NOT TARGET Earth::dataflow)
  find_package(Earth REQUIRED COMPONENTS dataflow)
endif()

earth_add_dataflow(echo GRAPH echo.dif ACTORS gain.h DEGREE 4096 CPUS 1 GPUS 1 PLACE quieter=gpu0)
add_executable(dataflow-echo echo_main.cpp)
target_link_libraries(dataflow-echo PRIVATE echo)
