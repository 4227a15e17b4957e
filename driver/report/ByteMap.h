#pragma once

#include "checks/model/Layout.h"

namespace widthlint {

/// Two layouts side by side, one line per stretch of bytes, with the first disagreement and the
/// displaced fields marked. Long layouts are cut to the lines around that disagreement.
std::string byteMap(const LayoutPair& pair);

}  // namespace widthlint
