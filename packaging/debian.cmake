# A Debian package for each component. dpkg-shlibdeps finds the libraries; named here is what is loaded at run time.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME mapwright)
set(CPACK_PACKAGE_CONTACT "The Mapwright project <packages@mapwright.invalid>")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Without a common summary, the first line of each description is that package's own.
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")

set(CPACK_DEBIAN_CLI_PACKAGE_NAME mapwright)
set(CPACK_DEBIAN_CLI_DESCRIPTION "runs data-warehouse loads from the command line
Runs, previews and checks the jobs that mapwright-designer saves: lookups,
slowly changing dimensions, Data Vault loads and upserts, on files and
databases. It needs no display.")
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS "libqt6sql6-odbc, libqt6sql6-psql, libqt6sql6-sqlite, tzdata")
set(CPACK_DEBIAN_CLI_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "bash-completion, mapwright-designer")

set(CPACK_DEBIAN_DESIGNER_PACKAGE_NAME mapwright-designer)
set(CPACK_DEBIAN_DESIGNER_DESCRIPTION "desktop designer for data-warehouse loads
Wire sources, lookups and targets on a canvas, and see each row's flag before
anything is written. The mapwright command runs the saved job.")
set(CPACK_DEBIAN_DESIGNER_PACKAGE_DEPENDS
    "mapwright (= ${PROJECT_VERSION}), fonts-inter, hicolor-icon-theme, libsecret-1-0, qt6-qpa-plugins")
set(CPACK_DEBIAN_DESIGNER_PACKAGE_RECOMMENDS "fonts-dejavu-core, qt6-wayland")
set(CPACK_DEBIAN_DESIGNER_PACKAGE_SUGGESTS gnome-keyring)

include(CPack)
