find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME manual COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py)
set_tests_properties(manual PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:mapwright>)
