# Builds the unit tests, which are unit/PART/NAME_test.c, laid out like src/. CTest knows only
# these. tools/test runs them with all the others, through pytest.
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "the tests need cmocka; `tools/setup test` installs it")
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*/*_test.c)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "unit/(.*)/(.*)_test.c" "\\1.\\2" name ${source})
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE unit)
  target_link_libraries(${name} PRIVATE harness ${CMOCKA_LIBRARY})
  add_test(NAME unit.${name} COMMAND ${name})
endforeach()

# Engines that the end-to-end tests start too often for them to be in Python.
file(GLOB engines CONFIGURE_DEPENDS e2e/*/*.c)
foreach(source IN LISTS engines)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ruletrace::kit ${quick_start})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY engines)
endforeach()
