#pragma once

#include <string_view>

namespace widthlint::triton {

/// The lists of vocabulary.txt, in its order.
enum class Words {
  ModelledPackages,     ///< Never read, even in a project that has them as source.
  OtherPackages,        ///< Not a project's C++ extension, though their source is missing.
  ExtensionLoaders,     ///< They compile C++ and return it as a module.
  TransparentWrappers,  ///< They pass calls on to a function, and hand it to nobody.
  SameLanes,            ///< Each lane of the result is some lane of the first argument.
  RealResults,          ///< The result is no integer.
  OtherOperations,      ///< The rest of what `from triton.language import *` binds.
  AnyWidth,             ///< They give the same numbers for 32-bit and for 64-bit arguments.
};

bool isListed(Words list, std::string_view word);

/// Whether `dotted`, a name without Python source, may be or lead to a function written in C++.
bool isExtension(std::string_view dotted);

}  // namespace widthlint::triton
