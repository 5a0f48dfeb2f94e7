find_package(Qt6 REQUIRED COMPONENTS PrintSupport Svg Widgets)
find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_package(Qt6Keychain REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(mapwright_ui STATIC ${sources})
set_target_properties(mapwright_ui PROPERTIES AUTOMOC ON)
target_link_libraries(mapwright_ui PUBLIC mapwright_core Qt6::Widgets ${QSCINTILLA_LIBRARY} PRIVATE Qt6::Svg qt6keychain)
target_link_libraries(mapwright_ui PUBLIC Qt6::PrintSupport ${QCUSTOMPLOT_LIBRARY})

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(mapwright_ui style PREFIX / BASE ${resources} FILES ${resources}/designer.qss)

# Apart, so that a change of words does not compile the pictures again.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(mapwright_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${pages})
qt_add_resources(mapwright_ui manual_pictures PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${pictures})

find_path(BOOTSTRAP_ICONS_DIR play-fill.svg PATH_SUFFIXES share/bootstrap-icons/svg REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${resources}/icons.txt)
file(STRINGS ${resources}/icons.txt icons REGEX "^[a-z0-9]")
list(TRANSFORM icons REPLACE "(.+)" "${BOOTSTRAP_ICONS_DIR}/\\1.svg")
qt_add_resources(mapwright_ui icons PREFIX /icons BASE ${BOOTSTRAP_ICONS_DIR} FILES ${icons})
