#pragma once

#include "llvm/Support/JSON.h"

namespace widthlint {

/// Fills in html/NAME.mustache. The view gains `project`, the shared and the page's own `style`,
/// and its `script` if it has one, so that the page needs no other file.
void writePage(const std::string& name, const std::string& root, llvm::json::Object view,
               llvm::raw_ostream& out);

}  // namespace widthlint
