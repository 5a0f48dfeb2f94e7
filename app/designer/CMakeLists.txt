add_executable(mapwright-designer main.cpp)
target_link_libraries(mapwright-designer PRIVATE mapwright_ui)
