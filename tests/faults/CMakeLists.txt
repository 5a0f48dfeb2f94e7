# These drive the real program from outside, since a kill or a limit must hit a whole process.
function(fault_test name)
    add_test(NAME faults_${name} COMMAND python3 -B -m unittest -v ${name}_test
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(faults_${name} PROPERTIES ENVIRONMENT MAPWRIGHT=$<TARGET_FILE:mapwright> TIMEOUT 900)
endfunction()

foreach(name IN ITEMS kills concurrency interruptions saved_state)
    fault_test(${name})
    needs_servers(faults_${name})
endforeach()
fault_test(target_paths)
fault_test(stopped_server)
