# Writes OUTPUT, a C++ file in which FUNCTION returns FILES, named relative to FOLDER.
set(entries "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name "${FOLDER}" "${path}")
  file(READ "${path}" hex HEX)
  file(SIZE "${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
list(LENGTH FILES count)
file(WRITE "${OUTPUT}" "#include <array>
#include \"checks/model/EmbeddedFile.h\"
namespace widthlint {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr std::array<EmbeddedFile, ${count}> files{{
${entries}  }};
  return files;
}
}
")
