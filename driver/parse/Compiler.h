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

// The front end's arguments come in three parts, since a preamble and a survey need only two.
Arguments languageArguments(const Setup& setup);
Arguments projectArguments(const Setup& setup);
Arguments thirdPartyArguments(const Setup& setup);

/// A compiler for `input` that no error stops.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const Arguments& arguments,
                                                      llvm::StringRef input, SourceView& view,
                                                      clang::DiagnosticConsumer& diagnostics);

}  // namespace widthlint
