#pragma once

#include "llvm/Support/Error.h"

namespace widthlint {

/// A larger file is data and not code, and is refused before it fills the memory.
constexpr uint64_t kMostSourceMebibytes = 32;

/// The bytes of a regular file. Errors say what is wrong, and leave naming the file to the caller.
llvm::Expected<std::string> readFile(const std::string& path, uint64_t mostMebibytes);

/// Drops a byte-order mark and converts UTF-16, which Windows editors and shells write, to UTF-8.
llvm::Expected<std::string> decodeText(llvm::StringRef bytes);

/// Replaces the file whole or not at all, by renaming a new file over it.
llvm::Error writeAtomically(const std::string& path, llvm::StringRef content);

/// Prefixes the error's message with "path: ".
llvm::Error inFile(llvm::StringRef path, llvm::Error error);

}  // namespace widthlint
