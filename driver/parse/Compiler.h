#pragma once

#include <memory>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
}  // namespace clang

namespace widthlint {

class SourceView;
struct Setup;

using Arguments = std::vector<std::string>;

/// The include folders that clang++ would use on this machine.
std::vector<std::string> findSystemIncludeDirs(llvm::StringRef resourceDir);

/// For Clang's front end, without the input.
Arguments compilerArguments(const Setup& setup);

/// A compiler for the main file that no error stops.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const Setup& setup, SourceView& view,
                                                      clang::DiagnosticConsumer& diagnostics);

}  // namespace widthlint
