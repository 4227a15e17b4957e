#include "checks/config/TextFile.h"

#include "checks/config/UnsavedFiles.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {

llvm::Expected<std::string> readFile(const std::string& path, uint64_t mostMebibytes) {
  const llvm::ErrorOr<llvm::vfs::Status> status = sourceFileSystem()->status(path);
  if (!status) return llvm::errorCodeToError(status.getError());
  if (!status->isRegularFile()) return llvm::createStringError("not a regular file");
  if (status->getSize() > mostMebibytes << 20)
    return llvm::createStringError("larger than the limit of " + llvm::Twine(mostMebibytes) +
                                   " MiB");
  const auto buffer = sourceFileSystem()->getBufferForFile(path, /*FileSize=*/-1,
                                                           /*RequiresNullTerminator=*/false,
                                                           /*IsVolatile=*/true);
  if (!buffer) return llvm::errorCodeToError(buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Expected<std::string> decodeText(llvm::StringRef bytes) {
  std::string text = bytes.str();
  const llvm::ArrayRef<char> aligned(text.data(), text.size());
  if (llvm::hasUTF16ByteOrderMark(aligned)) {
    std::string converted;
    if (!llvm::convertUTF16ToUTF8String(aligned, converted))
      return llvm::createStringError("damaged UTF-16; save the file as UTF-8");
    text = std::move(converted);
  }
  if (text.find('\0') != std::string::npos)
    return llvm::createStringError("holds NUL bytes; save the file as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

llvm::Error writeAtomically(const std::string& path, llvm::StringRef content) {
  int descriptor = -1;
  llvm::SmallString<256> temporary;
  std::error_code error =
      llvm::sys::fs::createUniqueFile(path + ".%%%%%%%%", descriptor, temporary);
  if (error) return llvm::errorCodeToError(error);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << content;
  out.close();
  error = out.has_error() ? out.error() : llvm::sys::fs::rename(temporary, path);
  out.clear_error();
  if (error) std::ignore = llvm::sys::fs::remove(temporary);
  return llvm::errorCodeToError(error);
}

llvm::Error inFile(llvm::StringRef path, llvm::Error error) {
  return llvm::createStringError(path + ": " + llvm::toString(std::move(error)));
}

}  // namespace widthlint
