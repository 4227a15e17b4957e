#pragma once

#include <string_view>

namespace widthlint {

struct CheckInfo {
  std::string_view name;
  std::string_view summary;
};

/// Every check. This list drives the plugin, the configuration, the reports and `explain`.
inline constexpr CheckInfo kChecks[] = {
    {"width-abi-mismatch", "producer and consumer lay out one argument differently"},
    {"width-alloc-size", "an allocation, copy or fill size wraps"},
    {"width-asymmetric-paths", "sibling kernels disagree on index width"},
    {"width-late-widening", "a value is widened after it wrapped"},
    {"width-launch-size", "launch arithmetic wraps, or passes a device limit"},
    {"width-loop-counter", "a counter cannot reach its bound, or its step wraps"},
    {"width-narrow-offset", "a narrow intermediate wraps on the way to an address"},
    {"width-truncated-size", "a 64-bit size, stride or offset is cut"},
    {"width-weak-guard", "a guard or 32/64-bit dispatch lets a wrapping input through"},
    {"width-zero-divisor", "launch arithmetic divides by a resource or size that can be 0"},
};

}  // namespace widthlint
