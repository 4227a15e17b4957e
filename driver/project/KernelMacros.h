#pragma once

// A kernel in a macro has no types until a file expands it. Where none does, it is a gap.

#include <map>

#include "checks/model/Origin.h"
#include "driver/parse/FilePart.h"

namespace widthlint {

/// The macros in `part` of a file that define a kernel, and that the file's code does not name.
std::map<std::string, Site> findKernelMacros(const std::string& path, const std::string& text,
                                             const FilePart& part);

}  // namespace widthlint
