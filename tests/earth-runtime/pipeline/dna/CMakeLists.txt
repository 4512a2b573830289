add_executable(dna_tests fasta_test.cpp naive_scan.cpp search_test.cpp)
earth_use_googletest(dna_tests random)
set_source_files_properties(naive_scan.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(dna_tests PRIVATE dna_search GTest::gtest_main)
add_dependencies(dna_tests dna_benchmark)

add_test(NAME pipeline.dna.cpus COMMAND dna_tests --gtest_brief=1)
add_test(NAME pipeline.dna.benchmark_cpu COMMAND dna_benchmark cpu 20000)
set_tests_properties(pipeline.dna.cpus pipeline.dna.benchmark_cpu
                     PROPERTIES ENVIRONMENT "EARTH_DEVICE=none;EARTH_EUS=2")

add_test(NAME pipeline.dna.host_device COMMAND dna_tests --gtest_brief=1 --gtest_filter=search.*)
add_test(NAME pipeline.dna.benchmark_gpu COMMAND dna_benchmark gpu 20000)
set_tests_properties(pipeline.dna.host_device pipeline.dna.benchmark_gpu
                     PROPERTIES ENVIRONMENT "EARTH_DEVICE=host;EARTH_EUS=2")

add_test(NAME pipeline.dna.command
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh" $<TARGET_FILE:pipeline-dna>)
