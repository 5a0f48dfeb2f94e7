find_package(rapidcheck REQUIRED)

# Each NAME_test.cpp is a program, and a test called NAME.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM program)
    string(REGEX REPLACE "_test$" "" name ${program})
    add_executable(${program} ${source})
    set_target_properties(${program} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    # The time goes into the engine, so optimising the tests would only slow the build.
    target_compile_options(${program} PRIVATE -O0)
    target_link_libraries(${program} PRIVATE mapwright_test_support rapidcheck)
    add_test(NAME ${name} COMMAND ${program} -silent)
    set_tests_properties(${name} PROPERTIES LABELS core ENVIRONMENT LC_ALL=C.UTF-8)
    if(source MATCHES "/trino/[^/]+$")
        needs_trino(${name})
    else()
        needs_servers(${name})
    endif()
endforeach()

foreach(name pushdown trino_cuts trino_protocol)
    target_link_libraries(${name}_test PRIVATE Qt6::Network)
endforeach()

target_compile_definitions(expression_test PRIVATE MAPWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# These commit thousands of small loads, and on a disk would spend most of their time waiting for it.
if(IS_DIRECTORY /dev/shm)
    set_property(TEST spilling dimension vault history_guards history_properties APPEND PROPERTY ENVIRONMENT TMPDIR=/dev/shm)
endif()

cmake_path(SET workbooks NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/outside/xlsx)
target_compile_definitions(real_workbooks_test PRIVATE REAL_WORKBOOKS="${workbooks}")
set_tests_properties(real_workbooks PROPERTIES SKIP_REGULAR_EXPRESSION "is absent")

cmake_path(SET cases NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/cases/run.py)
if(EXISTS ${cases})
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    set(run_cases ${Python3_EXECUTABLE} -B ${cases} --mapwright $<TARGET_FILE:mapwright>)
    add_test(NAME acceptance_files COMMAND ${run_cases} files)
    foreach(suite lookups loads history transforms)
        add_test(NAME acceptance_${suite} COMMAND ${run_cases} ${suite})
        add_test(NAME acceptance_${suite}_postgresql COMMAND ${servers} run ${run_cases} --engine postgresql ${suite})
        add_test(NAME acceptance_${suite}_pushdown COMMAND ${servers} run ${run_cases} --engine postgresql --pushdown ${suite})
        foreach(way postgresql pushdown)
            needs_servers(acceptance_${suite}_${way})
            # Every case uses a database of the same name.
            set_tests_properties(acceptance_${suite}_${way} PROPERTIES RESOURCE_LOCK case_database)
        endforeach()
    endforeach()
else()
    message(STATUS "${cases} is absent, so the acceptance cases are not among the tests")
endif()
