# The component `designer`: the program, what a desktop needs to offer it, and the examples.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME designer)
set(made ${CMAKE_CURRENT_BINARY_DIR})

# The same tile and glyph as applicationIcon() paints for the window.
file(READ ${BOOTSTRAP_ICONS_DIR}/diagram-3.svg glyph)
string(REGEX MATCHALL "<path[^>]*/>" glyph "${glyph}")
list(JOIN glyph "" glyph)
configure_file(desktop/mapwright-designer.svg.in mapwright-designer.svg @ONLY)

configure_file(mapwright-designer.1.in mapwright-designer.1 @ONLY)
add_custom_command(OUTPUT mapwright-designer.1.gz
    COMMAND gzip --best --no-name --force --keep mapwright-designer.1
    DEPENDS ${made}/mapwright-designer.1)
add_custom_target(designer_documents ALL DEPENDS mapwright-designer.1.gz)

install(TARGETS mapwright-designer)
install(FILES ${made}/mapwright-designer.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES desktop/mapwright-designer.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/mapwright-designer.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${made}/mapwright-designer.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES copyright DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/mapwright-designer)
install(DIRECTORY ../resources/examples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/mapwright-designer
    PATTERN index.json EXCLUDE)
install_notices(${CMAKE_INSTALL_DATAROOTDIR}/doc/mapwright-designer bootstrap-icons ${header_libraries})
