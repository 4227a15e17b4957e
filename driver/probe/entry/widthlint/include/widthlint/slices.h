// Checks a launcher at a size past 2^31 elements, in a few MiB and without a reference: the first
// and the last slices of the large call must equal those that small calls compute from the same
// data.
//
//   void call(widthlint::Data& data, int64_t rows) {
//     scale(data.output<float>(rows, 4096), data.input<float>(rows, 4096), rows, 4096);
//   }
//   int main() { return widthlint::checkSlices(call, {524288, 524289}); }
#pragma once

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <exception>
#include <functional>
#include <initializer_list>
#include <random>
#include <type_traits>

#include "sparse.h"

namespace widthlint {

/// The slices from `first` up to `end`.
struct Window {
  int64_t first;
  int64_t end;
};

/// Makes the buffers of one call.
class Data {
 public:
  /// `slices` times `length` seeded elements. Integers lie below `high`.
  template <typename T>
  T* input(int64_t slices, int64_t length, int high = 2) {
    T* const buffer = output<T>(slices, length);
    const std::vector<T> rest = seeded<T>(kPatternLength, -1, high);
    allocator_.fill(buffer, rest.data(), rest.data(), rest.size() * sizeof(T));
    for (const Window& window : windows_) {
      const std::vector<T> values =
          seeded<T>((window.end - window.first) * length, window.first, high);
      allocator_.pages().copy(buffer + (window.first - origin_) * length, values.data(),
                              values.size() * sizeof(T));
    }
    return buffer;
  }

  /// The same, poisoned.
  template <typename T>
  T* output(int64_t slices, int64_t length) {
    T* const buffer = allocate<T>(slices * length);
    readers_.push_back([this, buffer, length](Window window) {
      std::vector<T> values((window.end - window.first) * length);
      allocator_.pages().copy(values.data(), buffer + (window.first - origin_) * length,
                              values.size() * sizeof(T));
      Slices read{{}, std::is_integral_v<T> ? 0 : sizeof(T) == 2 ? kHalfTolerance : kTolerance};
      for (const T& value : values) read.values.push_back(static_cast<Number<T>>(value));
      return read;
    });
    return buffer;
  }

  /// Seeded elements that all slices share, such as weights.
  template <typename T>
  T* shared(int64_t length, int high = 2) {
    T* const buffer = allocate<T>(length);
    const std::vector<T> values = seeded<T>(length, -1, high);
    allocator_.pages().copy(buffer, values.data(), values.size() * sizeof(T));
    return buffer;
  }

  Data(const Data&) = delete;
  Data& operator=(const Data&) = delete;
  ~Data() {
    for (void* buffer : buffers_) allocator_.free(buffer);
  }

 private:
  friend class SliceCheck;

  /// CUDA's half types convert only to and from float.
  template <typename T>
  using Number = std::conditional_t<std::is_arithmetic_v<T>, double, float>;

  struct Slices {
    std::vector<double> values;
    double tolerance;
  };

  // Another launch shape may sum in another order. These allow a few units in the last place of
  // bfloat16 and of TF32.
  static constexpr double kHalfTolerance = 0.03;
  static constexpr double kTolerance = 0.002;
  static constexpr int64_t kPatternLength = 65537;

  Data(sparse::Allocator& allocator, std::vector<Window> windows, int64_t origin)
      : allocator_(allocator), windows_(std::move(windows)), origin_(origin) {}

  template <typename T>
  T* allocate(int64_t length) {
    void* const buffer = buffers_.emplace_back(allocator_.allocate(length * sizeof(T)));
    if (buffer) return static_cast<T*>(buffer);
    std::puts("SKIPPED: there is too little memory");
    std::exit(77);
  }

  template <typename T>
  std::vector<T> seeded(int64_t length, int64_t firstSlice, int high) const {
    std::seed_seq seed{static_cast<int64_t>(buffers_.size()), firstSlice};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> draw(
        std::is_integral_v<T> ? 0 : -1, std::is_integral_v<T> ? static_cast<float>(high) : 1);
    std::vector<T> values(length);
    for (T& value : values) value = static_cast<T>(draw(random));
    return values;
  }

  sparse::Allocator& allocator_;
  std::vector<Window> windows_;
  int64_t origin_;  ///< The slice of the large call at which these buffers start.
  std::vector<void*> buffers_;
  std::vector<std::function<Slices(Window)>> readers_;
};

class SliceCheck {
 public:
  using Call = std::function<void(Data& data, int64_t size)>;

  SliceCheck(Call call, std::unique_ptr<sparse::Pages> pages)
      : call_(std::move(call)), allocator_(std::move(pages)) {}

  /// Prints the outcome. `boundary` is the first slice that is expected to go wrong.
  bool passes(int64_t size, int64_t boundary) {
    allocator_.setLayout({});
    Data one(allocator_, {{0, 1}}, 0);
    allocator_.takeUsage();
    if (!run(one, 1)) return false;
    const uint64_t sliceBytes = allocator_.takeUsage().largestRequest;
    int64_t width = 1;
    while (width < kMostSlices && 2 * width * sliceBytes <= kWindowBytes) width *= 2;

    std::vector<Window> windows;
    sparse::Layout layout{std::max(kDenseBytes, sliceBytes)};
    for (const int64_t slice : {int64_t{0}, boundary - 1, boundary, size - 1}) {
      const Window window{slice / width * width, std::min(slice / width * width + width, size)};
      if (slice >= size || (!windows.empty() && window.first < windows.back().end)) continue;
      windows.push_back(window);
      layout.own.emplace_back(static_cast<double>(window.first) / static_cast<double>(size),
                              static_cast<double>(window.end) / static_cast<double>(size));
    }
    allocator_.setLayout(layout);
    Data large(allocator_, windows, 0);
    if (!run(large, size)) return false;
    allocator_.setLayout({});
    for (const Window& window : windows) {
      Data small(allocator_, {window}, window.first);
      if (!run(small, window.end - window.first) || !agree(large, small, window, size))
        return false;
    }
    std::printf("PASSED at %" PRId64 "\n", size);
    return true;
  }

 private:
  /// Wide enough for a kernel's tiles, and within one page.
  static constexpr int64_t kMostSlices = 4096;
  static constexpr uint64_t kWindowBytes = 512 << 10;
  /// Below this, sparse pages save little.
  static constexpr uint64_t kDenseBytes = 40 << 20;

  bool run(Data& data, int64_t size) {
    call_(data, size);
    const char* error = allocator_.pages().synchronize();
#ifdef __CUDACC__
    if (const cudaError_t refusal = cudaGetLastError(); !error && refusal != cudaSuccess)
      error = cudaGetErrorName(refusal);
#endif
    if (error) std::printf("FAILED at %" PRId64 ": %s\n", size, error);
    return !error;
  }

  static bool agree(const Data& large, const Data& small, Window window, int64_t size) {
    for (size_t buffer = 0; buffer < large.readers_.size(); ++buffer) {
      const std::vector<double> values = large.readers_[buffer](window).values;
      const auto [expected, tolerance] = small.readers_[buffer](window);
      double typical = 0;
      for (const double value : expected)
        if (std::isfinite(value)) typical += std::fabs(value) / static_cast<double>(values.size());
      for (size_t i = 0; i < values.size(); ++i) {
        if (values[i] == expected[i] || (std::isnan(values[i]) && std::isnan(expected[i])) ||
            std::fabs(values[i] - expected[i]) <= tolerance * (std::fabs(expected[i]) + typical))
          continue;
        const auto slice = static_cast<int64_t>(i * (window.end - window.first) / values.size());
        std::printf("FAILED at %" PRId64 ": slice %" PRId64
                    " of buffer %zu holds %g where a small call gives %g\n",
                    size, window.first + slice, buffer + 1, values[i], expected[i]);
        return false;
      }
    }
    return true;
  }

  Call call_;
  sparse::Allocator allocator_;
};

enum class Device { Gpu, Host };

/// Checks ascending sizes, of which the first is below the limit. Returns an exit status: 0 for
/// passed, 1 for failed, and 77, which CTest and Automake take as skipped, without a GPU.
inline int checkSlices(const SliceCheck::Call& call, std::initializer_list<int64_t> sizes,
                       Device device = Device::Gpu) {
  std::unique_ptr<sparse::Pages> pages =
      device == Device::Gpu ? sparse::GpuPages::open() : std::make_unique<sparse::HostPages>();
  if (!pages) {
    std::puts("SKIPPED: there is no GPU");
    return 77;
  }
  SliceCheck check(call, std::move(pages));
  for (const int64_t size : sizes) {
    try {
      if (!check.passes(size, *sizes.begin())) return 1;
    } catch (const std::exception& refusal) {
      // A guard is a repair too, as long as it lets the first size through.
      const bool mayRefuse = size != *sizes.begin();
      std::printf("%s at %" PRId64 ": %s\n", mayRefuse ? "REFUSED" : "FAILED", size,
                  refusal.what());
      if (!mayRefuse) return 1;
    }
  }
  return 0;
}

}  // namespace widthlint
