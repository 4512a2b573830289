add_library(dna_search STATIC fasta.cpp query_index.cpp search.cpp stage_vectors.cpp text.cpp)
# Highway includes a file again for each instruction set, by its name.
target_include_directories(dna_search PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(dna_search PUBLIC Earth::pipeline)
earth_add_kernels(dna_search dna_kernel.cu)

add_executable(pipeline-dna main.cpp)
target_link_libraries(pipeline-dna PRIVATE dna_search)
