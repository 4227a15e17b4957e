#pragma once

#include "checks/repair/Includes.h"

namespace widthlint::repair {

/// A statement that stops the program's work unless a size is within its limit.
struct Check {
  std::string text;
  std::vector<Header> headers;  ///< That it needs.
};

/// In the way that the file, or else its project, checks its arguments. With no such macro, C++
/// throws and C aborts.
Check checkOf(const std::string& size, const std::string& limit,
              const clang::FunctionDecl* function, const Source& source);

/// The headers that the condition itself needs.
std::vector<Header> headersFor(const std::string& size, const std::string& limit);

}  // namespace widthlint::repair
