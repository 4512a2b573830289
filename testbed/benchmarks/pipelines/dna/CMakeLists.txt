add_executable(dna_benchmark dna_benchmark.cpp item_by_item.cpp)
target_include_directories(dna_benchmark PRIVATE .. "${PROJECT_SOURCE_DIR}/earth-runtime")
target_link_libraries(dna_benchmark PRIVATE dna_search)
earth_add_kernels(dna_benchmark thread_per_word.cu)
# The GPU's machine may have an older processor, but does not run it. It is listed last, so that
# the linker takes the inline functions that it shares from the other file.
set_source_files_properties(item_by_item.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
if(EARTH_BUILD_BENCHMARKS)
  set_target_properties(dna_benchmark PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
