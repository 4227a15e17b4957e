#pragma once

#include "driver/project/Discovery.h"

namespace widthlint {

/// Files of one folder that may only instantiate the same templates, with other constants or
/// element types and the same integer types. The first and the last can stand for the others.
using InstanceFamily = std::vector<std::string>;

/// Only families of three or more, whose headers are among `sources` too. Each is sorted.
std::vector<InstanceFamily> findInstanceFamilies(const std::vector<SourceFile>& sources);

}  // namespace widthlint
