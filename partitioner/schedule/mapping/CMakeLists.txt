find_package(PkgConfig REQUIRED)
pkg_check_modules(Cbc REQUIRED IMPORTED_TARGET cbc)

# Apart from earth_schedule, so that the compiler's plugin does not load Cbc.
add_library(earth_mapping STATIC
  annealing.cpp
  best.cpp
  bounds.cpp
  fcfs.cpp
  integer_program.cpp
  list_scheduling.cpp
  milp.cpp
  plan.cpp
  retiming.cpp
  schedule_builder.cpp
  schedulers.cpp
  task_graph.cpp
  timelines.cpp
  validity.cpp)
earth_precompile_headers(earth_mapping random)
target_link_libraries(earth_mapping PUBLIC earth_graph PRIVATE PkgConfig::Cbc)
target_compile_options(earth_mapping PRIVATE -ffp-contract=off)
