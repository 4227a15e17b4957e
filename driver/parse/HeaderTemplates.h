#pragma once

// A build makes `config.h` from `config.h.in`, so a bare checkout lacks it. The template holds its
// types and constants all the same.

#include <array>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// What CMake's, Autoconf's and Meson's users add to the header's name.
inline constexpr std::array kTemplateSuffixes{".in", ".cmake", ".cmakein", ".cmake.in"};

/// The template as C, with each byte in its place. A placeholder becomes a name that nothing
/// declares, and a macro that the build may define is left undefined.
std::string headerFromTemplate(llvm::StringRef text);

}  // namespace widthlint
