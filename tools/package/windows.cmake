# The zip for Windows, which holds the libraries too. tools/cross/build makes it.
set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME ruletrace-${PROJECT_VERSION}-windows)

get_filename_component(libraries ${GMP_LIBRARY} DIRECTORY)
file(GLOB dlls ${libraries}/../bin/*.dll)
file(COPY ${dlls} DESTINATION ${PROJECT_BINARY_DIR}/bin)
install(FILES ${dlls} DESTINATION bin)

# Their licences, and for the two under the LGPL their sources.
set(RULETRACE_SOURCES "" CACHE PATH "Where tools/cross/libraries has put the sources of the libraries")
if(RULETRACE_SOURCES)
  set(notices share/doc/ruletrace/libraries)
  foreach(library sqlite3 libyaml libcsv gmp)
    install(FILES ${RULETRACE_SOURCES}/${library}/debian/copyright DESTINATION ${notices}
      RENAME ${library}-copyright.txt)
  endforeach()
  file(GLOB archives ${RULETRACE_SOURCES}/gmp_*.tar.* ${RULETRACE_SOURCES}/libcsv_*.tar.*)
  install(FILES ${archives} ${RULETRACE_SOURCES}/gmp/COPYING.LESSERv3
    ${RULETRACE_SOURCES}/gmp/COPYINGv3 ${RULETRACE_SOURCES}/libcsv/COPYING.LESSER
    DESTINATION ${notices})
endif()
