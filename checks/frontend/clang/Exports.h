#pragma once

// What a file's declarations say about who may call its functions.

#include <set>

#include "checks/frontend/clang/Unit.h"
#include "checks/model/Exposure.h"
#include "checks/model/PythonSignature.h"

namespace widthlint {

struct Exports {
  /// `m.def("scale", &scale)` and `m.impl("scale", TORCH_FN(scale))`, with the name in Python.
  std::vector<std::pair<const clang::FunctionDecl*, std::string>> bound;
  std::set<PythonSignature> pythonSignatures;
  /// The functions that the initializer of a global or static variable names.
  Unit::Functions stored;
  /// What the main file calls without a declaration.
  std::set<std::string> undeclaredNames;
};

Exports findExports(Unit& unit);

Exposure exposureOf(const clang::FunctionDecl* function, const Unit& unit);

/// Whether other files call this definition through a declaration.
bool isLinkedByName(const clang::FunctionDecl* function);

/// Whether it runs only on the device. The parser makes every function callable on both sides, so
/// this goes by the attributes in the source.
bool runsOnDevice(const clang::FunctionDecl* function);
bool isInMainFile(const clang::FunctionDecl* function);
/// Whether it is defined in the main file, and that is a header.
bool isInOwnHeader(const clang::FunctionDecl* function);
bool isDeclaredInOtherFile(const clang::FunctionDecl* function);

/// The sizes that a test or a `main` picks say nothing of a function's other users.
bool picksSamples(const clang::FunctionDecl* function);

/// Whether its users must write its name: it is no method, and no macro put the name together.
bool isCalledByName(const clang::FunctionDecl* function);

/// The word that its users write: the class's name for a constructor or an operator.
std::string usualNameOf(const clang::FunctionDecl* function);

}  // namespace widthlint
