// A count whose type is in a missing header may well have 32 bits, like the counter beside it.
// RUN: exits 1 widthlint check --level low %s | FileCheck %s --implicit-check-not=warning:
#include <cstdint>

#include <missing/device.h>

void of_unknown_type(float* out) {
  device::Counts counts{};
  query(&counts);
  // CHECK-DAG: .cpp:[[@LINE+1]]:{{.*}} warning: low:
  for (uint32_t i = 0; i < counts.entries; i++) out[i] = 0;
}

void of_known_type(float* out, uint64_t entries) {
  // CHECK-DAG: .cpp:[[@LINE+1]]:{{.*}} warning: high:
  for (uint32_t i = 0; i < entries; i++) out[i] = 0;
}
