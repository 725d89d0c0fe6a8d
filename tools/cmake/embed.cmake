# Writes OUTPUT, a C file that holds FILES as the table of src/core/assets.h.
# Each of FILES is NAME=PATH, and they are parted by "|".
string(REPLACE "|" ";" files "${FILES}")
list(SORT files)
set(arrays "")
set(rows "")
set(index 0)
foreach(file IN LISTS files)
  string(REGEX MATCH "^([^=]*)=(.*)$" ignored "${file}")
  set(name "${CMAKE_MATCH_1}")
  file(READ "${CMAKE_MATCH_2}" hex HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file_${index}[] = {\n${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", {(const char *)file_${index}, sizeof file_${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"core/assets.h\"\n${arrays}const rt_asset rt_assets[] = {\n${rows}    {NULL, {NULL, 0}},\n};\n")
