// The index types of AMD's Composable Kernel.
#pragma once
#include "hip_runtime.h"

namespace ck {
using index_t = int32_t;
using long_index_t = int64_t;
}  // namespace ck

namespace ck_tile {
using ck::index_t;
using ck::long_index_t;
}  // namespace ck_tile
