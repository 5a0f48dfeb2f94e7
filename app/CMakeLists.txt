add_subdirectory(cli)
if(MAPWRIGHT_DESIGNER)
    add_subdirectory(designer)
endif()
