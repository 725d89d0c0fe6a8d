# The Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Checks a game engine against golden cases, diffs two builds, and bisects rule changes.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37)") # for STRICT tables

# Whatever the umask of the one who packs it, all may read what is installed.
file(WRITE ${PROJECT_BINARY_DIR}/readable.cmake
  [[execute_process(COMMAND chmod -R a+rX,go-w "${CPACK_TEMPORARY_DIRECTORY}")]])
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_BINARY_DIR}/readable.cmake)
