# The examples that use a library of ours. The others are for earthcc.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(dataflow)
  add_subdirectory(pipelines)
endif()
