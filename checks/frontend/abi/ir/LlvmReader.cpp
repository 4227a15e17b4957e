#include <cstdlib>

#include "checks/frontend/abi/ir/Consumer.h"
#include "checks/frontend/abi/ir/IrLayout.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

namespace widthlint {
namespace {

/// IR keeps no places, so the definition is looked up in the text. Bitcode has no lines.
Site siteOf(const llvm::Function& function, llvm::MemoryBufferRef module) {
  Site site{.file = module.getBufferIdentifier().str()};
  llvm::StringRef rest = module.getBuffer();
  if (llvm::isBitcode(rest.bytes_begin(), rest.bytes_end())) return site;
  const std::string name = "@" + function.getName().str();
  for (unsigned number = 1; !rest.empty(); ++number) {
    llvm::StringRef line;
    std::tie(line, rest) = rest.split('\n');
    const size_t start = line.find(name + "(");
    if (start == llvm::StringRef::npos || !line.ltrim().starts_with("de")) continue;
    site.line = site.endLine = number;
    site.column = start + 1;
    site.endColumn = site.column + name.size();
    break;
  }
  return site;
}

std::vector<Signature> signaturesOf(const llvm::Module& module, llvm::MemoryBufferRef source) {
  const llvm::DataLayout dataLayout = module.getDataLayoutStr().empty()
                                          ? llvm::DataLayout(kHostDataLayout)
                                          : module.getDataLayout();
  std::vector<Signature> signatures;
  for (const llvm::Function& function : module) {
    if (!function.getName().contains(kCInterfaceMarker)) continue;
    const Site site = siteOf(function, source);
    std::vector<IrSlot> parameters;
    for (llvm::Type* type : function.getFunctionType()->params())
      parameters.push_back({type, site});
    signatures.push_back(irSignature(function.getName(), site, parameters,
                                     {function.getReturnType(), site}, dataLayout));
  }
  return signatures;
}

}  // namespace

llvm::Expected<std::vector<Signature>> readLlvmConsumer(llvm::MemoryBufferRef module) {
  std::optional<std::vector<Signature>> signatures;
  llvm::SMDiagnostic problem("", llvm::SourceMgr::DK_Error, "LLVM's reader gave up on it");

  // The bitcode reader trusts its input: on garbled bytes it may crash, or end the process.
  const llvm::ScopedFatalErrorHandler onFatalError([](void*, const char*, bool) { std::abort(); });
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext().RunSafely([&] {
    llvm::LLVMContext context;
    if (const auto parsed = llvm::parseIR(module, problem, context))
      signatures = signaturesOf(*parsed, module);
  });
  llvm::CrashRecoveryContext::Disable();
  if (signatures) return std::move(*signatures);

  std::string place = module.getBufferIdentifier().str();
  if (problem.getLineNo() > 0)
    place += llvm::formatv(":{0}:{1}", problem.getLineNo(), problem.getColumnNo() + 1);
  return llvm::createStringError(place + ": not valid LLVM IR: " + problem.getMessage());
}

}  // namespace widthlint
