namespace widthlint {

KernelRecord* bindBuffers(KernelSetup& setup) {
  constexpr long long kMostCycles = 20'000'000'000;
  setup.cycles = kMostCycles;
  // The verdict rests on addresses, so the repeated block cannot hide a wrong one.
  setup.data = repeatBlock(kDataBlockBytes, kDataBefore, kDataAfter);
  setup.zeros = repeatBlock(kDataBlockBytes, kZerosBefore, kZerosAfter);
  setup.pointers = repeatBlock(kTableBlockBytes, 0, kTableAfter);
  for (int i = 0; i < kTableCount; ++i)
    setup.tables[i] = repeatBlock(kTableBlockBytes, kTableBlockBytes, kTableAfter);
  setup.intended.address += setup.data;
  setup.wrapped.address += setup.data;
  KernelRecord* record = nullptr;
  require(cudaHostAlloc(&record, sizeof(KernelRecord), cudaHostAllocMapped), "cudaHostAlloc");
  *record = {};
  setup.record = reinterpret_cast<unsigned long long>(record);
  return record;
}

void launch() {
  constexpr int kSharedBytes = 48 << 10;
  static PackedArguments arguments;
  PackedArguments* const packed = copyToDevice(arguments);
  widthlint_pack<<<1, 512>>>(packed);
  require(cudaGetLastError(), "building the arguments");
  arguments = copyToHost(packed);
  void* pointers[kMostParameters];
  for (unsigned i = 0; i < arguments.count; ++i)
    pointers[i] = arguments.bytes + arguments.offsets[i];
  const void* const kernel = reinterpret_cast<const void*>(widthlint_kernel);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
  require(cudaLaunchKernel(kernel, kGrid, kBlock, pointers, kSharedBytes), "the launch");
  cudaDeviceSynchronize();  // A buggy kernel may fault, after it has shown its offset.
}

bool usesIntendedOffset() {
  static KernelSetup setup;
  describeWitness(setup);
  const KernelRecord* const record = bindBuffers(setup);
  require(cudaMemcpyToSymbol(widthlint_setup, &setup, sizeof setup), "cudaMemcpyToSymbol");
  widthlint_seed<<<kDataBlockBytes / sizeof(setup.data) / 256, 256>>>(setup.data, 1);
  launch();
  const Sighting& used = record->wrapped.seen    ? record->wrapped
                         : record->intended.seen ? record->intended
                                                 : record->other;
  if (used.seen)
    std::printf("the kernel used %lld, intended %lld\n", used.value, setup.intended.value);
  else
    std::printf("the kernel never reached the intended %lld\n", setup.intended.value);
  return &used == &record->intended;
}

}  // namespace widthlint

int main() {
  widthlint::requireGpu();
  return widthlint::conclude(widthlint::usesIntendedOffset());
}
