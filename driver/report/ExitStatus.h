#pragma once

namespace widthlint {

constexpr int kExitClean = 0;
constexpr int kExitFindings = 1;
constexpr int kExitTrouble = 2;

}  // namespace widthlint
