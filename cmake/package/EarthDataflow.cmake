include("${CMAKE_CURRENT_LIST_DIR}/EarthKernels.cmake")

# earth_add_dataflow(NAME GRAPH FILE [ACTORS HEADER...] [COSTS FILE] [DEGREE N...] [CPUS N] [GPUS N]
#                    [SCHEDULER S...] [PLACE ACTOR=UNIT...])
#
# Makes the static library NAME, with the class NAME in "NAME.h". The keywords are the options of
# `earth dataflow generate`.
function(earth_add_dataflow name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GRAPH;COSTS;CPUS;GPUS" "ACTORS;DEGREE;SCHEDULER;PLACE")
  if(NOT arg_GRAPH OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "earth_add_dataflow(${name}) needs GRAPH, and knows only that, ACTORS, "
                        "COSTS, DEGREE, CPUS, GPUS, SCHEDULER and PLACE")
  endif()
  get_property(command GLOBAL PROPERTY EARTH_COMMAND)
  get_filename_component(graph "${arg_GRAPH}" ABSOLUTE)
  set(inputs "${graph}")
  set(options)
  foreach(header IN LISTS arg_ACTORS)
    get_filename_component(header "${header}" ABSOLUTE)
    list(APPEND options --include "${header}")
  endforeach()
  if(arg_COSTS)
    get_filename_component(arg_COSTS "${arg_COSTS}" ABSOLUTE)
    list(APPEND inputs "${arg_COSTS}")
  endif()
  foreach(keyword COSTS CPUS GPUS DEGREE SCHEDULER PLACE)
    string(TOLOWER ${keyword} option)
    foreach(value IN LISTS arg_${keyword})
      list(APPEND options --${option} "${value}")
    endforeach()
  endforeach()

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${name}.generated")
  set(stem "${directory}/${name}")
  add_custom_command(
    OUTPUT "${stem}.h" "${stem}.cpp" "${stem}.cu"
    COMMAND "${command}" dataflow generate "${graph}" -o "${directory}" --class ${name} ${options}
    DEPENDS "${command}" ${inputs}
    VERBATIM)
  add_library(${name} STATIC "${stem}.cpp" "${stem}.h")
  target_include_directories(${name} PUBLIC "${directory}")
  target_link_libraries(${name} PUBLIC Earth::dataflow)
  # So that the samples are the same on every unit.
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  if(arg_GPUS)
    earth_add_kernels(${name} "${stem}.cu")
    target_compile_definitions(${name} PRIVATE EARTH_DATAFLOW_PTX)
  endif()
endfunction()
