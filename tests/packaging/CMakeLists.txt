set(MAPWRIGHT_CASES ${PROJECT_SOURCE_DIR}/../shared/cases CACHE PATH
    "A folder of acceptance cases, whose jobs are held against the schema if it exists")

set(environment
    MAPWRIGHT=$<TARGET_FILE:mapwright> MAPWRIGHT_BUILD=${PROJECT_BINARY_DIR} MAPWRIGHT_CASES=${MAPWRIGHT_CASES}
    MAPWRIGHT_DESIGNER=$<BOOL:${MAPWRIGHT_DESIGNER}> CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND}
    PYTHONDONTWRITEBYTECODE=1)
foreach(name bash_completion debian_packages install job_schema)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(${name} PROPERTIES LABELS packaging ENVIRONMENT "${environment}")
endforeach()
# Both write the build's install manifests.
set_tests_properties(debian_packages install PROPERTIES RESOURCE_LOCK install_manifest)

add_executable(schema_member_test schema_member_test.cpp)
set_target_properties(schema_member_test PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(schema_member_test PRIVATE mapwright_job Qt6::Test)
add_test(NAME schema_member COMMAND schema_member_test -silent)
set_tests_properties(schema_member PROPERTIES LABELS packaging ENVIRONMENT LC_ALL=C.UTF-8)
