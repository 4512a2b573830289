add_executable(pipeline_tests
  afie_test.cpp interface_test.cpp queens_test.cpp random_trees_test.cpp vector_bodies.cpp)
earth_use_googletest(pipeline_tests random)
target_compile_options(pipeline_tests PRIVATE -O1)
target_include_directories(pipeline_tests PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(pipeline_tests PRIVATE queens GTest::gtest_main)
add_dependencies(pipeline_tests queens_benchmark tree_check)

function(add_pipeline_test name filter)
  add_test(NAME pipeline.${name} COMMAND pipeline_tests --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(pipeline.${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

add_pipeline_test(cpus * EARTH_DEVICE=none EARTH_EUS=2)
add_pipeline_test(stress -queens.counts_* EARTH_DEVICE=none EARTH_EUS=4 EARTH_STRESS=1)
add_pipeline_test(host_device -queens.counts_*:afie.* EARTH_DEVICE=host EARTH_EUS=1)

add_subdirectory(dna)
