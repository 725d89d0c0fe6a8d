cmake_minimum_required(VERSION 3.16)
project(ruletrace VERSION 0.3.0 LANGUAGES C
  DESCRIPTION "Deterministic replay and rule conformance for game engines")

option(RULETRACE_TESTS "Build the unit tests, which need cmocka" OFF)
option(RULETRACE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RULETRACE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2") # assertions stay in
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Generated floats are part of digests, so no compiler may fuse their arithmetic.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2
  -Wstrict-prototypes -Wmissing-prototypes -Wvla $<$<BOOL:${RULETRACE_WERROR}>:-Werror>)
add_compile_definitions(RT_VERSION="${PROJECT_VERSION}")
if(WIN32)
  add_compile_options(-Wno-float-conversion) # which the isnan() of MinGW sets off
  add_link_options(-Wl,--stack,8388608) # as on Linux, so that the same nesting fits
endif()
if(RULETRACE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g -O1)
  add_link_options(-fsanitize=address,undefined)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU) # these take a third off the start of a program
    set(quick_start -static-libasan -static-libubsan -static-libgcc -no-pie)
  endif()
endif()

find_package(SQLite3 3.37 REQUIRED)
if(NOT TARGET SQLite3::SQLite3) # as newer releases of CMake name it
  add_library(SQLite3::SQLite3 INTERFACE IMPORTED)
  target_link_libraries(SQLite3::SQLite3 INTERFACE SQLite::SQLite3)
endif()
find_package(Threads REQUIRED)
if(WIN32)
  set(other_system posix)
else()
  set(other_system windows)
  find_package(Iconv REQUIRED)
endif()
find_library(YAML_LIBRARY yaml)
find_path(YAML_INCLUDE_DIR yaml.h)
find_library(CSV_LIBRARY csv)
find_path(CSV_INCLUDE_DIR csv.h)
find_path(XXHASH_INCLUDE_DIR xxhash.h)
find_library(GMP_LIBRARY gmp)
find_path(GMP_INCLUDE_DIR gmp.h)
if(NOT YAML_LIBRARY OR NOT YAML_INCLUDE_DIR OR NOT XXHASH_INCLUDE_DIR OR NOT GMP_LIBRARY
    OR NOT GMP_INCLUDE_DIR OR NOT CSV_LIBRARY OR NOT CSV_INCLUDE_DIR)
  message(FATAL_ERROR "libyaml, libcsv, xxHash and GMP are needed; tools/setup installs them")
endif()

function(sources_of result)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${globs})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# The part of src/core that the C kit is made of too: plain C11, with no dependency.
set(shared_with_kit choice dice json_read json_write memory nearest number order text value)
list(TRANSFORM shared_with_kit REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/core/\\1.c")

# The C kit as one source file, to drop into a game's tree. It exports only what kit.h declares.
file(GLOB kit_sources CONFIGURE_DEPENDS kits/c/src/*.c)
list(PREPEND kit_sources ${shared_with_kit})
file(GLOB kit_headers CONFIGURE_DEPENDS src/core/*.h kits/c/src/*.h)
list(JOIN kit_sources "|" joined)
add_custom_command(OUTPUT kit/kit.c VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=kit/kit.c "-DFILES=${joined}" -DROOT=${PROJECT_SOURCE_DIR}/src
          -P ${PROJECT_SOURCE_DIR}/tools/cmake/amalgamate.cmake
  DEPENDS ${kit_sources} ${kit_headers} tools/cmake/amalgamate.cmake)
add_custom_target(kit-source DEPENDS kit/kit.c) # so that two targets never write it at once

# The same file as a library.
add_library(ruletrace-kit STATIC ${PROJECT_BINARY_DIR}/kit/kit.c)
add_library(ruletrace::kit ALIAS ruletrace-kit)
add_dependencies(ruletrace-kit kit-source)
set_target_properties(ruletrace-kit PROPERTIES EXPORT_NAME kit POSITION_INDEPENDENT_CODE ON)
target_compile_options(ruletrace-kit PRIVATE -fno-semantic-interposition)
target_include_directories(ruletrace-kit PRIVATE include/ruletrace
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

# Files that are compiled into the program, as NAME=PATH. A starter project gets its kit: for C the
# one made above, and for any other language the files kits/LANGUAGE/[Rr]uletrace*.
file(GLOB starters CONFIGURE_DEPENDS kits/starter kits/*/starter)
list(TRANSFORM starters APPEND /*)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  db/migrations/* src/git/*.props src/git/*.py src/git/*.sh src/report/html/assets/* ${starters})
list(FILTER assets EXCLUDE REGEX "__pycache__|node_modules|[.]ruletrace/")
list(TRANSFORM assets REPLACE "(.+)" "\\1=${PROJECT_SOURCE_DIR}/\\1")
file(GLOB kit_files CONFIGURE_DEPENDS kits/*/[Rr]uletrace*)
list(TRANSFORM kit_files REPLACE ".*/(kits/[^/]+)/([^/]+)$" "\\1/starter/\\2=\\0"
  OUTPUT_VARIABLE kit_assets)
list(APPEND assets ${kit_assets}
  kits/starter/.github/workflows/ruletrace.yml=${PROJECT_SOURCE_DIR}/tools/ci/github.yml
  kits/love/starter/adapter/ruletrace.lua=${PROJECT_SOURCE_DIR}/kits/lua/ruletrace.lua
  kits/c/starter/ruletrace/kit.c=${PROJECT_BINARY_DIR}/kit/kit.c
  kits/c/starter/ruletrace/kit.h=${PROJECT_SOURCE_DIR}/include/ruletrace/kit.h)
list(TRANSFORM assets REPLACE "^[^=]*=(.*)" "\\1" OUTPUT_VARIABLE asset_files)
list(JOIN assets "|" joined)
add_custom_command(OUTPUT assets.c VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.c "-DFILES=${joined}"
          -P ${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake
  DEPENDS ${asset_files} tools/cmake/embed.cmake)

# The languages that `init` offers are the folders that have a starter.
file(GLOB languages RELATIVE ${PROJECT_SOURCE_DIR}/kits CONFIGURE_DEPENDS kits/*/starter)
list(TRANSFORM languages REPLACE "/starter" "")
list(JOIN languages " " languages)
set_source_files_properties(src/commands/init.c
  PROPERTIES COMPILE_DEFINITIONS "RT_LANGUAGES=\"${languages}\"")

# The harness's own copy of the shared files: one unit, so that their small functions are inlined.
add_library(harness-shared OBJECT ${shared_with_kit})
set_target_properties(harness-shared PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(harness-shared PRIVATE src)

# The harness: all but main(), so that tests can link it.
sources_of(harness_sources core os git model input code wording engine store archive run search jobs
  report cli commands)
list(REMOVE_ITEM harness_sources ${shared_with_kit})
list(FILTER harness_sources EXCLUDE REGEX "/src/os/${other_system}/")
add_library(harness STATIC ${harness_sources} $<TARGET_OBJECTS:harness-shared> assets.c)
add_dependencies(harness kit-source)
target_compile_definitions(harness PUBLIC _GNU_SOURCE)
target_include_directories(harness PUBLIC src)
target_include_directories(harness SYSTEM PRIVATE ${YAML_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR}
  ${GMP_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
target_link_libraries(harness PUBLIC SQLite3::SQLite3 ${YAML_LIBRARY} ${GMP_LIBRARY}
  ${CSV_LIBRARY} $<TARGET_NAME_IF_EXISTS:Iconv::Iconv> Threads::Threads m
  "$<$<BOOL:${WIN32}>:ws2_32;bcrypt>")

# The build tree is laid out like an installation, so the program finds its files in either.
add_executable(ruletrace src/main.c)
target_link_libraries(ruletrace PRIVATE harness ${quick_start})
set_target_properties(ruletrace PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
install(TARGETS ruletrace DESTINATION bin)

file(GLOB rules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/golden golden/*)
foreach(rule IN LISTS rules)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/rules/${rule}.c)
    add_executable(${rule} src/rules/${rule}.c src/rules/editions.c)
    target_link_libraries(${rule} PRIVATE ruletrace::kit ${quick_start})
    set_target_properties(${rule} PROPERTIES RUNTIME_OUTPUT_DIRECTORY libexec/ruletrace)
    install(TARGETS ${rule} DESTINATION libexec/ruletrace)
  endif()
endforeach()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ruletrace)
foreach(shelf golden corpus)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${shelf} ${PROJECT_BINARY_DIR}/share/ruletrace/${shelf} SYMBOLIC)
endforeach()

include(tools/package/package.cmake)

if(RULETRACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
