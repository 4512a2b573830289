# This is also a project by itself, for an installed earth.
cmake_minimum_required(VERSION 3.25)
project(Pipelines CXX)
if(NOT TARGET Earth::pipeline)
  find_package(Earth REQUIRED COMPONENTS pipeline)
endif()

add_subdirectory(dna)
add_subdirectory(nqueens)
