# libearth-cosched.so, the planner as the runtime loads it. It is apart from libearth-device.so, which
# has the other files here, so that a program with no profile loads no solver.
add_library(earth_cosched_planner MODULE planner.cpp)
target_link_libraries(earth_cosched_planner PRIVATE earth_cosched)
set_target_properties(earth_cosched_planner PROPERTIES OUTPUT_NAME earth-cosched CXX_VISIBILITY_PRESET hidden)
target_link_options(earth_cosched_planner PRIVATE LINKER:-z,nodelete LINKER:-z,defs LINKER:--exclude-libs,ALL)
install(TARGETS earth_cosched_planner LIBRARY DESTINATION lib)
