namespace widthlint {

#ifdef WIDTHLINT_REPAIRED
constexpr bool kRepaired = true;
#else
constexpr bool kRepaired = false;
#endif

Outcome runTrial(u64 base, bool armed) {
  struct Row {
    Trial trial;
    i64 inputs[kInputCount + 1];
  } row{{kRepaired ? Variant::Wide : kBuggy, base, armed}, {}};
  for (int i = 0; i < kInputCount; ++i) row.inputs[i] = kWitness[i];
  Outcome* const outcome = copyToDevice(Outcome{});
  probe<<<1, 1>>>(reinterpret_cast<const i64*>(copyToDevice(row)), outcome);
  require(cudaGetLastError(), "the launch");
  return copyToHost(outcome);
}

// Only the intended element's page exists. An access that goes anywhere else is not performed.
bool touchesIntendedElement() {
  constexpr size_t kPage = 2 << 20;
  constexpr u8 kMark = 0x5a;
  const u64 intended = repeatBlock(kPage, 0, kPage);
  const u64 base = intended - kIntended * sizeof(Element);
  const u64 address = runTrial(base, false).address;
  std::printf("element %lld, intended %lld\n", i64(address - base) / i64(sizeof(Element)),
              kIntended);
  if (address != intended) return false;
  u8* const element = reinterpret_cast<u8*>(intended);
  require(cudaMemset(element, kMark, 1), "cudaMemset");
  return runTrial(base, true).loaded == kMark && copyToHost(element) == u8(~kMark);
}

// Widening does not repair a size past its limit or a zero divisor: clamping does.
bool givesIntendedValue() {
  const auto clamped = [](i64 value) {
    if (kCheck == Check::Divisor) return value == 0 ? 1 : value;
    return kCheck == Check::Limit && value > kLimit ? kLimit : value;
  };
  const i64 found = runTrial(0, false).value;
  const i64 value = kRepaired ? clamped(found) : found;
  std::printf("value %lld, intended %lld\n", value, clamped(kIntended));
  return value == clamped(kIntended);
}

}  // namespace widthlint

int main() {
  using namespace widthlint;
  requireGpu();
  return conclude(kCheck == Check::Access ? touchesIntendedElement() : givesIntendedValue());
}
