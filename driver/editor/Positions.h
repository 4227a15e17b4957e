#pragma once

#include "checks/model/Origin.h"
#include "llvm/Support/JSON.h"

namespace widthlint {

/// What a client counts within a line.
enum class Encoding { Utf8, Utf16, Utf32 };

/// UTF-16, the protocol's default, for any other name.
Encoding encodingNamed(llvm::StringRef name);

/// The offset of a line and a byte in it, both counted from 0, kept within that line.
size_t offsetOf(llvm::StringRef text, size_t line, size_t byte);

/// A `Range` of the protocol.
llvm::json::Value rangeOf(llvm::StringRef text, size_t begin, size_t end, Encoding encoding);

/// Applies a `TextDocumentContentChangeEvent`.
void applyChange(std::string& text, const llvm::json::Object& change, Encoding encoding);

/// Moves the diagnostics of `path` with their lines, and drops those whose lines were edited.
void followEdit(llvm::json::Array& diagnostics, const std::string& path, llvm::StringRef before,
                llvm::StringRef after);

/// The first and last line of `after`, from 1, that differ from `before` or border on a deletion.
LineRange changedLines(llvm::StringRef before, llvm::StringRef after);

/// Nothing unless the URI is that of a file.
std::optional<std::string> pathOfUri(llvm::StringRef uri);
std::string uriOfPath(llvm::StringRef path);

}  // namespace widthlint
