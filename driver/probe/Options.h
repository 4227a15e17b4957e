#pragma once

#include <cstdint>
#include <string>

namespace widthlint::probing {

enum class DeviceChoice { Auto, Gpu, Cpu };

struct ProbeOptions {
  DeviceChoice device = DeviceChoice::Auto;
  uint64_t seed = 1;
  double kernelSeconds = 5;  ///< The limit for one launch of a real kernel.
  bool cost = false;
};

}  // namespace widthlint::probing
