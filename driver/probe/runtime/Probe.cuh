// Runs trials of the chain above, one in each thread.
namespace widthlint {

__device__ u64 loadAndFlip(u64 address) {
  volatile u8* const bytes = reinterpret_cast<u8*>(address);
  u64 loaded = 0;
  for (unsigned i = 0; i < sizeof(Element) && i < sizeof(u64); ++i) {
    const u8 byte = bytes[i];
    loaded |= u64(byte) << 8 * i;
    bytes[i] = ~byte;
  }
  return loaded;
}

extern "C" __global__ void probe(const i64* trials, Outcome* outcomes) {
  constexpr int kHeader = sizeof(Trial) / sizeof(i64);
  const i64* const row = trials + threadIdx.x * (kHeader + kInputCount);
  const Trial trial = *reinterpret_cast<const Trial*>(row);
  Element* const base = reinterpret_cast<Element*>(trial.base);
  Outcome outcome = trial.variant == Variant::Written    ? written(row + kHeader, base)
                    : trial.variant == Variant::Wrapping ? wrapping(row + kHeader, base)
                                                         : wide(row + kHeader, base);
  if (trial.armed) outcome.loaded = loadAndFlip(outcome.address);
  outcomes[threadIdx.x] = outcome;
}

extern "C" __global__ void nothing() {}

}  // namespace widthlint
