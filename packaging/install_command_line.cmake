# The component `cli`: the command line, the manual and the schema.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
set(made ${CMAKE_CURRENT_BINARY_DIR})
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/mapwright)

add_custom_command(OUTPUT mapwright.1.gz mapwright.bash
    COMMAND mapwright manual > mapwright.1
    COMMAND gzip --best --no-name --force mapwright.1
    COMMAND mapwright completion > mapwright.bash
    DEPENDS mapwright
    COMMENT "Making the man page and the completion")
add_custom_target(command_line_documents ALL DEPENDS mapwright.1.gz mapwright.bash)

install(TARGETS mapwright)
install(FILES ${made}/mapwright.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/mapwright.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME mapwright)
install(FILES ${PROJECT_SOURCE_DIR}/resources/job.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/mapwright)

# They lie as in the checkout, so that the links between them hold.
install(FILES ../README.md ../CHANGELOG.md ../LICENSE copyright DESTINATION ${documents})
install(DIRECTORY ../docs DESTINATION ${documents} FILES_MATCHING PATTERN *.md PATTERN *.png)
install_notices(${documents} ${header_libraries})
