set(EARTH_GPU_PAIRS "${PROJECT_SOURCE_DIR}/../shared/data/gpu-pairs" CACHE PATH
    "Measured speeds of pairs, with speeds-v100.csv; their test is skipped without them")

target_sources(testbed_tests PRIVATE cosched_command_test.cpp cosched_experiment_test.cpp)
set_source_files_properties(cosched_experiment_test.cpp TARGET_DIRECTORY testbed_tests PROPERTIES
                            COMPILE_DEFINITIONS EARTH_GPU_PAIRS="${EARTH_GPU_PAIRS}")
