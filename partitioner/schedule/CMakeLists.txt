add_library(earth_schedule STATIC
  across_nodes.cpp
  affinity.cpp
  algorithms.cpp
  annealing.cpp
  baselines.cpp
  best.cpp
  coarsen.cpp
  deadline_list.cpp
  event_list.cpp
  exact_search.cpp
  exact_state.cpp
  list_search.cpp
  node_order.cpp
  one_pass.cpp
  placement.cpp
  planner.cpp
  ready_pool.cpp
  search_problem.cpp
  sequence_moves.cpp
  signals.cpp
  thread_sequence.cpp
  urgency.cpp)
earth_precompile_headers(earth_schedule)
target_link_libraries(earth_schedule PUBLIC earth_graph)
target_compile_options(earth_schedule PRIVATE -ffp-contract=off)

add_library(earth_partitioner INTERFACE)
target_link_libraries(earth_partitioner INTERFACE earth_schedule)

earth_export(earth_schedule schedule EarthPartitioner)
earth_export(earth_partitioner partitioner EarthPartitioner)
install(FILES across_nodes.h algorithms.h exact_search.h planner.h
        DESTINATION include/earth/partitioner/schedule)
