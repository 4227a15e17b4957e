#pragma once

namespace widthlint {

/// Who may call a function, which decides whether its visible callers can vouch for it. An ordered
/// scale, from the fewest possible callers to the most.
enum class Exposure {
  File,     ///< Only its own file: it is static, or nested in another function.
  Project,  ///< Its project, by name: a kernel, a device function, a helper in a private header.
  Private,  ///< Anyone, but by convention only its project: a leading underscore.
  Linked,   ///< Whatever is linked with it: a host function with external linkage.
  Public,   ///< An entry point: it is exported, in a public header, or a public Python function.
};

}  // namespace widthlint
