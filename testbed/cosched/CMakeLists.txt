find_package(Boost 1.74 REQUIRED CONFIG)
find_library(EARTH_LIBCSV csv REQUIRED)

target_sources(earth_command PRIVATE
  cosched_command.cpp
  experiment/experiment.cpp
  experiment/experiment_command.cpp
  experiment/experiment_page.cpp
  experiment/experiment_tables.cpp
  plan.cpp
  plan_report.cpp
  tables/csv_numbers.cpp
  tables/csv_table.cpp
  tables/input_tables.cpp)
target_link_libraries(earth_command PRIVATE earth_cosched earth_experiments Boost::headers
                                            ${EARTH_LIBCSV})
