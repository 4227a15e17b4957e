// RUN: expect-findings %s
// A long constexpr function is a table of tile sizes.
constexpr int tile_of(int arch) {
  if (arch == 1) return 16;
  if (arch == 2) return 24;
  if (arch == 3) return 32;
  if (arch == 4) return 8;
  if (arch == 5) return 16;
  if (arch == 6) return 24;
  if (arch == 7) return 32;
  if (arch == 8) return 8;
  if (arch == 9) return 16;
  if (arch == 10) return 24;
  if (arch == 11) return 32;
  if (arch == 12) return 8;
  if (arch == 13) return 16;
  if (arch == 14) return 24;
  if (arch == 15) return 32;
  if (arch == 16) return 8;
  return 1 << 20;
}

__global__ void small_entry(float* x) { x[int(blockIdx.y) * tile_of(1)] = 0; }
__global__ void large_entry(float* x) { x[int(blockIdx.y) * tile_of(0)] = 0; }  // finds: narrow-offset medium

template <int kArch>
__global__ void open_entry(float* x) {
  x[int(blockIdx.y) * tile_of(kArch)] = 0;  // finds: narrow-offset low "typical bound"
}
