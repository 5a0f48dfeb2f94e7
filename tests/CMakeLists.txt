find_package(Qt6 REQUIRED COMPONENTS Test)

set(servers ${CMAKE_CURRENT_SOURCE_DIR}/support/servers)
set(servers_link MAPWRIGHT_TEST_SERVERS=set:${CMAKE_BINARY_DIR}/servers)
add_test(NAME servers_start COMMAND ${servers} start)
add_test(NAME servers_stop COMMAND ${servers} stop)
set_tests_properties(servers_start PROPERTIES FIXTURES_SETUP servers ENVIRONMENT_MODIFICATION ${servers_link})
set_tests_properties(servers_stop PROPERTIES FIXTURES_CLEANUP servers ENVIRONMENT_MODIFICATION ${servers_link})

# CTest starts the database servers before this test, and stops them after the last such.
function(needs_servers test)
    set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED servers ENVIRONMENT_MODIFICATION ${servers_link})
endfunction()

add_subdirectory(support)
add_subdirectory(core)
if(MAPWRIGHT_DESIGNER)
    add_subdirectory(ui)
endif()
