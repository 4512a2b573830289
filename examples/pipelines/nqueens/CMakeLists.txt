add_library(queens STATIC queens.cpp queens_vectors.cpp)
# Highway includes a file again for each instruction set, by its name.
target_include_directories(queens PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(queens PUBLIC Earth::pipeline)
earth_add_kernels(queens queens_kernel.cu)

add_executable(pipeline-nqueens main.cpp)
target_link_libraries(pipeline-nqueens PRIVATE queens)
