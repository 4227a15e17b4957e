#include "driver/report/Page.h"

#include "checks/model/EmbeddedFile.h"
#include "checks/model/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Mustache.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

namespace widthlint {

std::span<const EmbeddedFile> htmlFiles();

namespace {

std::optional<std::string> asset(std::string_view name) {
  const auto found = std::ranges::find(htmlFiles(), name, &EmbeddedFile::name);
  if (found == htmlFiles().end()) return std::nullopt;
  return std::string(found->content);
}

}  // namespace

void writePage(const std::string& name, const std::string& root, llvm::json::Object view,
               llvm::raw_ostream& out) {
  const std::string script = asset(name + ".js").value_or("");
  view["project"] = validUtf8(llvm::sys::path::filename(root));
  view["style"] = *asset("page.css") + *asset(name + ".css");
  view["script"] = script;
  view["scriptDigest"] =
      llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script)));
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  const std::string page = *asset(name + ".mustache");
  llvm::mustache::Template(page, context).render(std::move(view), out);
}

}  // namespace widthlint
