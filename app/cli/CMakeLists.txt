find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mapwright ${sources})
target_link_libraries(mapwright PRIVATE mapwright_core CLI11::CLI11)
