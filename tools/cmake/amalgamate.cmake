# Writes OUTPUT: the C FILES, which are parted by "|", as one. Each header, which is beside its
# includer or under ROOT, is put in the place where it is first included.
#
# Only kit.h's functions are exported. Whatever another header declares is made static here, and in
# C a function's definition then takes its linkage from that declaration.
set(preamble [[
/* The ruletrace engine kit as one file of C11, under the MIT licence. See kit.h. */

/* For telling which lines ran. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif

/* Not exported. The kit shares these functions with ruletrace itself, and does not call them all. */
#ifdef __GNUC__
#define RT_PRIVATE static __attribute__((unused))
#else
#define RT_PRIVATE static
#endif

]])

function(make_private variable)
  set(text "${${variable}}")
  string(REGEX REPLACE "\n([A-Za-z_][A-Za-z0-9_ ]*[ *]+rt_[a-z0-9_]+\\()" "\nRT_PRIVATE \\1"
    text "${text}")
  string(REGEX REPLACE "\nRT_PRIVATE (static|typedef) " "\n\\1 " text "${text}")
  string(REPLACE "\nextern " "\nRT_PRIVATE " text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(expand path result)
  file(READ "${path}" text)
  if(path MATCHES "[.]h$")
    make_private(text)
  else()
    # A variable's definition, unlike a function's, must repeat its linkage.
    string(REGEX REPLACE "\n(void \\(\\*rt_[a-z_]+\\)\\()" "\nstatic \\1" text "${text}")
  endif()
  get_filename_component(folder "${path}" DIRECTORY)
  string(REGEX MATCHALL "#include \"[a-z_/]+[.]h\"\n" includes "${text}")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE ".*\"(.*)\".*" "\\1" header "${line}")
    get_property(done GLOBAL PROPERTY "done:${header}")
    set_property(GLOBAL PROPERTY "done:${header}" TRUE)
    if(done)
      set(inner "")
    elseif(header STREQUAL "ruletrace/kit.h")
      set(inner "#include \"kit.h\"\n")
    elseif(EXISTS "${folder}/${header}")
      expand("${folder}/${header}" inner)
    else()
      expand("${ROOT}/${header}" inner)
    endif()
    string(REPLACE "${line}" "${inner}" text "${text}")
  endforeach()
  set(${result} "${text}\n" PARENT_SCOPE)
endfunction()

set(whole "${preamble}")
string(REPLACE "|" ";" files "${FILES}")
foreach(file IN LISTS files)
  expand("${file}" text)
  string(APPEND whole "${text}")
endforeach()
file(WRITE "${OUTPUT}" "${whole}")
