include(GNUInstallDirs)

# Code and icons that are compiled in must be accompanied by their notices, which Debian keeps with each package.
function(install_notices destination)
    foreach(package IN LISTS ARGN)
        install(FILES /usr/share/doc/${package}/copyright DESTINATION ${destination}/notices RENAME ${package} OPTIONAL)
    endforeach()
endfunction()
set(header_libraries libcli11-dev libfast-float-dev libxxhash-dev nlohmann-json3-dev)

include(install_command_line.cmake)
if(MAPWRIGHT_DESIGNER)
    include(install_designer.cmake)
endif()
include(debian.cmake)
