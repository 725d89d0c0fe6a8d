# What is installed besides the programs, and the package for Debian or Windows. All of it can be moved as a whole.
include(CMakePackageConfigHelpers)

install(DIRECTORY golden corpus db/queries tools/schemas tools/ci DESTINATION share/ruletrace)
install(FILES tools/cluster/github-matrix.yml DESTINATION share/ruletrace/cluster)
install(PROGRAMS tools/cluster/slurm-record tools/cluster/slurm-test
  DESTINATION share/ruletrace/cluster)
install(FILES ${kit_files} DESTINATION share/ruletrace/kits)
install(DIRECTORY kits/conformance DESTINATION share/ruletrace/kits FILES_MATCHING PATTERN *.py)
install(FILES include/ruletrace/kit.h ${PROJECT_BINARY_DIR}/kit/kit.c
  DESTINATION share/ruletrace/kits/ruletrace) # the folder that #include names
install(DIRECTORY docs DESTINATION share/doc/ruletrace)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/ruletrace)

# xxHash is compiled in, so its notice goes with ours: the one in the header that was used.
file(READ LICENSE license)
file(READ ${XXHASH_INCLUDE_DIR}/xxhash.h notice LIMIT 4096)
string(FIND "${notice}" "*/" end)
string(SUBSTRING "${notice}" 0 ${end} notice)
if(NOT notice MATCHES "Copyright.*Redistribution")
  message(FATAL_ERROR "${XXHASH_INCLUDE_DIR}/xxhash.h does not start with its licence")
endif()
string(REGEX REPLACE "(^/|\n )[*] ?" "\n" notice "${notice}")
file(WRITE ${PROJECT_BINARY_DIR}/copyright
  "${license}\n\nThe program ruletrace contains xxHash, under this notice.${notice}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LICENSE)
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION share/doc/ruletrace)

# The C kit, for find_package(ruletrace) and for pkg-config.
install(DIRECTORY include/ruletrace DESTINATION include)
install(TARGETS ruletrace-kit EXPORT ruletrace DESTINATION lib)
install(EXPORT ruletrace NAMESPACE ruletrace:: FILE ruletrace-config.cmake
  DESTINATION lib/cmake/ruletrace)
write_basic_package_version_file(ruletrace-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(tools/package/ruletrace.pc.in ruletrace.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ruletrace-config-version.cmake DESTINATION lib/cmake/ruletrace)
install(FILES ${PROJECT_BINARY_DIR}/ruletrace.pc DESTINATION lib/pkgconfig)

# The program writes its own man page and completions.
function(generate what folder name)
  set(file ${PROJECT_BINARY_DIR}/share/${folder}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(TARGET ruletrace POST_BUILD VERBATIM BYPRODUCTS ${file}
    COMMAND ruletrace generate ${what} -o ${file})
  install(FILES ${file} DESTINATION share/${folder})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  generate(man man/man1 ruletrace.1)
  generate(bash bash-completion/completions ruletrace)
  generate(zsh zsh/vendor-completions _ruletrace)
endif()

set(CPACK_PACKAGE_CONTACT "The ruletrace authors")
set(CPACK_STRIP_FILES ON)
if(WIN32)
  include(tools/package/windows.cmake)
else()
  include(tools/package/debian.cmake)
endif()
include(CPack)
