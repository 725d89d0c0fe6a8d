# Unit tests are unit/PART/NAME_test.c, laid out like src/. End-to-end tests are e2e/AREA/test_NAME.py.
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

# The system's packages are for the system's Python, which need not be the first on the PATH.
foreach(candidate /usr/bin/python3 python3)
  execute_process(COMMAND ${candidate} -c "import pytest" RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed AND NOT python)
    set(python ${candidate})
  endif()
endforeach()
if(NOT python)
  message(FATAL_ERROR "the tests need pytest; `tools/setup test` installs it")
endif()

file(GLOB_RECURSE e2e_tests CONFIGURE_DEPENDS test_*.py)
foreach(source IN LISTS e2e_tests)
  string(REGEX REPLACE ".*/(.*)/test_(.*).py" "\\1.\\2" name ${source})
  add_test(NAME ${name} COMMAND ${python} -B -m pytest -q ${source}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200
    ENVIRONMENT "RULETRACE_BUILD=${PROJECT_BINARY_DIR};RULETRACE_SANITIZE=${RULETRACE_SANITIZE}")
endforeach()
