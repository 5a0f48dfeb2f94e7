find_program(XVFB_RUN xvfb-run REQUIRED)

add_library(designer_driver STATIC driver.cpp server_jobs.cpp)
target_link_libraries(designer_driver PUBLIC mapwright_ui Qt6::Network Qt6::Test PRIVATE Qt6::Sql)
target_compile_definitions(designer_driver PRIVATE MAPWRIGHT_PROGRAM="$<TARGET_FILE:mapwright>")
add_dependencies(designer_driver mapwright)

# Each NAME_test.cpp is a program, and a test called NAME.
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM names REPLACE "_test.cpp$" "")
foreach(name IN LISTS names)
    add_executable(${name}_test ${name}_test.cpp)
    target_compile_options(${name}_test PRIVATE -O0)
    set_target_properties(${name}_test PROPERTIES AUTOMOC ON)
    target_link_libraries(${name}_test PRIVATE designer_driver)
    add_test(NAME ${name} COMMAND ${XVFB_RUN} -a -s "-screen 0 2800x1600x24" $<TARGET_FILE:${name}_test> -platform xcb)
    # Two servers that start at once may both take the same free display.
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK xvfb)
endforeach()
target_sources(designer_random_test PRIVATE monkey.cpp)
# Under the sanitizers it takes many times as long.
set_tests_properties(designer_random PROPERTIES TIMEOUT 3600 ENVIRONMENT QTEST_FUNCTION_TIMEOUT=3600000)
target_link_libraries(designer_workbooks_test PRIVATE mapwright_test_support)
target_link_libraries(designer_servers_test PRIVATE mapwright_test_support)
needs_servers(designer_servers)
target_link_libraries(designer_sql_test PRIVATE mapwright_test_support)
needs_servers(designer_sql)
target_link_libraries(designer_trino_test PRIVATE mapwright_test_support)
needs_trino(designer_trino)

add_executable(grid_benchmark ../benchmarks/grid_benchmark.cpp)
target_link_libraries(grid_benchmark PRIVATE mapwright_ui)

add_executable(designer_benchmark ../benchmarks/designer_benchmark.cpp)
target_link_libraries(designer_benchmark PRIVATE mapwright_ui)
add_executable(responsiveness_benchmark ../benchmarks/responsiveness_benchmark.cpp ../benchmarks/large_jobs.cpp)
target_link_libraries(responsiveness_benchmark PRIVATE designer_driver)
