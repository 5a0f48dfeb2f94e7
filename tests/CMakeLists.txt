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

set(trino_link MAPWRIGHT_TEST_TRINO=set:${CMAKE_BINARY_DIR}/trino)
add_test(NAME trino_start COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/trino start)
add_test(NAME trino_stop COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/trino stop)
set_tests_properties(trino_start PROPERTIES LABELS trino FIXTURES_SETUP trino ENVIRONMENT_MODIFICATION ${trino_link})
set_tests_properties(trino_stop PROPERTIES LABELS trino FIXTURES_CLEANUP trino ENVIRONMENT_MODIFICATION ${trino_link})

# Moves this test to the preset `trino`, since Debian has no Trino.
function(needs_trino test)
    set_tests_properties(${test} PROPERTIES LABELS trino FIXTURES_REQUIRED trino ENVIRONMENT_MODIFICATION ${trino_link})
endfunction()

# Debian's sqlglot is too old for these dialects, so this is in the preset that installs from conda-forge.
add_test(NAME parse_scripts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/parse_scripts $<TARGET_FILE:mapwright>)
set_tests_properties(parse_scripts PROPERTIES LABELS trino)

# Only that every workload still runs: no peers, and no limit on time.
set(benchmark ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/benchmark --mapwright $<TARGET_FILE:mapwright>
    --folder ${CMAKE_CURRENT_BINARY_DIR} --scale 0.0002 --runs 1 --no-peers)
add_test(NAME benchmark COMMAND ${benchmark} --skip designer)
needs_servers(benchmark)

add_subdirectory(docs)
add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(faults)
if(MAPWRIGHT_DESIGNER)
    add_subdirectory(ui)
    add_test(NAME benchmark_designer COMMAND ${benchmark} designer/edit designer/grid)
endif()
add_subdirectory(packaging)
