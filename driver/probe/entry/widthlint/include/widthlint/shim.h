// Makes the function WIDTHLINT_LAUNCHER callable from widthlint/launcher.py. The compiler works out
// the parameters' types, so typedefs and macros need no reading.
#pragma once

#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>

struct CUstream_st;
struct __half;
struct __nv_bfloat16;

namespace widthlint::shim {

enum Ending { kReturned, kThrew, kRejected, kTooNarrow };

using OnLaunch = void (*)(void* site, unsigned x, unsigned y, unsigned z);
inline OnLaunch onLaunch = nullptr;

template <typename T>
std::string elementName() {
  if constexpr (std::is_same_v<T, __half>) return "float16";
  if constexpr (std::is_same_v<T, __nv_bfloat16>) return "bfloat16";
  if constexpr (std::is_same_v<T, bool>) return "bool";
  if constexpr (std::is_void_v<T>) return "void";
  if constexpr (std::is_arithmetic_v<T>)
    return (std::is_floating_point_v<T> ? "float"
            : std::is_signed_v<T>       ? "int"
                                        : "uint") +
           std::to_string(8 * sizeof(T));
  return "other";
}

template <typename T>
std::string describe() {
  using Element = std::remove_pointer_t<T>;
  if constexpr (std::is_same_v<T, CUstream_st*>) return "stream none";
  if constexpr (std::is_pointer_v<T>)
    return (std::is_const_v<Element> ? "input " : "pointer ") +
           elementName<std::remove_cv_t<Element>>();
  if constexpr (std::is_floating_point_v<T>) return "real " + elementName<T>();
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) return "integer " + elementName<T>();
  return "other other";
}

template <typename T>
T argument(int64_t integer, double real) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<T>(integer);
  else if constexpr (std::is_floating_point_v<T>)
    return static_cast<T>(real);
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return static_cast<T>(integer);
  else
    std::terminate();  // Its description keeps it from being called.
}

template <typename T>
bool fits(int64_t integer) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<int64_t>(static_cast<T>(integer)) == integer;
  return true;
}

template <typename Result, typename... Parameters>
struct Function {
  static constexpr int kCount = sizeof...(Parameters);
  Result (*pointer)(Parameters...);

  std::string parameter(int index) const {
    const std::string all[] = {describe<std::decay_t<Parameters>>()..., ""};
    return all[index];
  }

  /// The position of an argument that its parameter would cut, or -1.
  template <size_t... i>
  int firstMisfit(const int64_t* integers, std::index_sequence<i...>) const {
    const bool all[] = {fits<std::decay_t<Parameters>>(integers[i])..., true};
    for (int index = 0; index < kCount; ++index)
      if (!all[index]) return index;
    return -1;
  }

  template <size_t... i>
  int64_t call(const int64_t* integers, const double* reals, std::index_sequence<i...>) const {
    const auto invoke = [&](auto... values) { return pointer(values...); };
    if constexpr (std::is_integral_v<Result> || std::is_enum_v<Result>) {
      return static_cast<int64_t>(
          invoke(argument<std::decay_t<Parameters>>(integers[i], reals[i])...));
    } else {
      invoke(argument<std::decay_t<Parameters>>(integers[i], reals[i])...);
      return 0;
    }
  }
};

template <typename Result, typename... Parameters>
Function<Result, Parameters...> functionOf(Result (*pointer)(Parameters...)) {
  return {pointer};
}

}  // namespace widthlint::shim

static const auto widthlint_function = widthlint::shim::functionOf(&WIDTHLINT_LAUNCHER);

#ifdef __CUDACC__
// Every <<<...>>> starts with this call, which the linker is told to wrap.
extern "C" unsigned __real___cudaPushCallConfiguration(dim3, dim3, size_t, CUstream_st*);
extern "C" __attribute__((noinline)) unsigned __wrap___cudaPushCallConfiguration(
    dim3 grid, dim3 block, size_t sharedBytes, CUstream_st* stream) {
  widthlint::shim::onLaunch(__builtin_return_address(0), grid.x, grid.y, grid.z);
  return __real___cudaPushCallConfiguration(grid, block, sharedBytes, stream);
}
#endif

#define WIDTHLINT_EXPORT extern "C" __attribute__((visibility("default")))

WIDTHLINT_EXPORT int widthlint_parameter_count() { return widthlint_function.kCount; }

WIDTHLINT_EXPORT const char* widthlint_parameter(int index) {
  static std::string description;
  description = widthlint_function.parameter(index);
  return description.c_str();
}

WIDTHLINT_EXPORT int widthlint_call(const int64_t* integers, const double* reals,
                                    widthlint::shim::OnLaunch onLaunch, int64_t* status, char* text,
                                    int textBytes) {
  namespace shim = widthlint::shim;
  const auto all = std::make_index_sequence<decltype(widthlint_function)::kCount>();
  if (const int misfit = widthlint_function.firstMisfit(integers, all); misfit >= 0) {
    std::snprintf(text, textBytes, "%lld", static_cast<long long>(integers[misfit]));
    return shim::kTooNarrow;
  }
  shim::onLaunch = onLaunch;
  try {
    *status = widthlint_function.call(integers, reals, all);
  } catch (const std::exception& error) {
    std::snprintf(text, textBytes, "%s", error.what());
    return shim::kThrew;
  }
#ifdef __CUDACC__
  if (cudaGetLastError() != cudaSuccess) return shim::kRejected;
#endif
  return shim::kReturned;
}
