find_package(Qt6 REQUIRED COMPONENTS Test)

add_subdirectory(support)
add_subdirectory(core)
if(MAPWRIGHT_DESIGNER)
    add_subdirectory(ui)
endif()
