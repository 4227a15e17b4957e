#include "driver/probe/kernel/Bundle.h"

#include "driver/probe/Marks.h"
#include "driver/probe/runtime/KernelSetup.h"
#include "driver/report/Json.h"
#include "driver/report/JsonText.h"
#include "driver/report/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

constexpr int kBundleVersion = 1;
constexpr const char* kManifest = "bundle.json";
constexpr const char* kReport = "report.json";

struct Side {
  llvm::StringLiteral name;
  KernelSource KernelPlan::* source;
};
constexpr Side kSides[] = {{kOriginalSide, &KernelPlan::original},
                           {kRepairedSide, &KernelPlan::repaired}};

std::string fileNameOf(size_t finding, const Side& side) {
  return llvm::formatv("{0}-{1}{2}", finding + 1, side.name, kCopyExtension);
}

llvm::Expected<std::string> readFile(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) return llvm::createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Expected<Report> readReport(const std::string& path, const std::string& text) {
  llvm::Expected<Report> report = readJson(text);
  if (!report) return llvm::createFileError(path, report.takeError());
  return report;
}

llvm::Error damaged(const std::string& path, const llvm::Twine& how) {
  return llvm::createFileError(path, llvm::createStringError("damaged bundle: " + how));
}

llvm::Error readChecked(const std::string& path, llvm::StringRef sha256, std::string& text) {
  if (auto error = readFile(path).moveInto(text)) return error;
  if (sha256Of(text) != sha256) return damaged(path, "the file changed after it was prepared");
  return llvm::Error::success();
}

bool readDescription(const json::Value& entry, KernelSource& source, json::Path path) {
  json::ObjectMapper fields(entry, path);
  if (!fields || !fields.mapOptional("unavailable", source.unavailableBecause)) return false;
  return source.unavailableBecause ||
         (fields.map("name", source.name) && fields.map("kernel", source.code.kernel.emplace()) &&
          fields.map("slots", source.slots) && fields.map("counters", source.counters));
}

llvm::Error readSource(const json::Value* entry, const std::string& path, KernelSource& source) {
  if (!entry) return damaged(path, "the manifest does not list it");
  json::Path::Root root;
  if (!readDescription(*entry, source, root)) return damaged(path, llvm::toString(root.getError()));
  if (source.unavailableBecause) return llvm::Error::success();
  if (source.slots.size() > kMostSlots || source.counters.size() > kMostCounters)
    return damaged(path, "it has too many slots or counters");
  return readChecked(path, entry->getAsObject()->getString("sha256").value_or(""),
                     source.code.text);
}

std::string hashOf(const json::Array& entries) {
  return sha256Of(llvm::formatv("{0}", json::Value(json::Array(entries))).str());
}

llvm::Expected<Bundle> readFolder(const std::string& folder) {
  const std::string path = folder + "/" + kManifest;
  std::string text;
  json::Value document = nullptr;
  if (auto error = readFile(path).moveInto(text)) return error;
  if (auto error = parseJsonFile(text).moveInto(document))
    return llvm::createFileError(path, std::move(error));
  const json::Object* manifest = document.getAsObject();
  if (!manifest || manifest->getInteger("bundle") != kBundleVersion)
    return llvm::createFileError(
        path, llvm::createStringError("this program reads bundles of version %d", kBundleVersion));

  Bundle bundle;
  const std::string report = folder + "/" + kReport;
  if (auto error = readChecked(report, manifest->getString("report_sha256").value_or(""), text))
    return error;
  if (auto error = readReport(report, text).moveInto(bundle.report)) return error;
  const json::Array* kernels = manifest->getArray("kernels");
  const json::Array* entries = manifest->getArray("entries");
  const size_t count = bundle.report.findings.size();
  if (!kernels || (kernels->size() != count && !(entries && kernels->empty())))
    return damaged(path, "it must list one kernel for each finding");
  if (entries) {
    if (entries->size() != count || manifest->getString("entries_sha256") != hashOf(*entries))
      return damaged(path, "its entry points changed after they were prepared");
    bundle.entries = *entries;
  }
  for (size_t i = 0; i < kernels->size(); ++i) {
    KernelPlan& plan = bundle.kernels.emplace_back();
    const json::Object* entry = (*kernels)[i].getAsObject();
    for (const Side& side : kSides)
      if (auto error = readSource(entry ? entry->get(side.name) : nullptr,
                                  folder + "/" + fileNameOf(i, side), plan.*side.source))
        return error;
  }
  return bundle;
}

json::Object describe(const KernelSource& source) {
  if (source.unavailableBecause)
    return json::Object{{"unavailable", toJsonText(*source.unavailableBecause)}};
  return json::Object{{"name", source.name},
                      {"kernel", source.code.kernel},
                      {"sha256", sha256Of(source.code.text)},
                      {"slots", source.slots},
                      {"counters", source.counters}};
}

}  // namespace

json::Value toJson(const KernelPlan& plan) {
  json::Array sides;
  for (const Side& side : kSides) {
    json::Object entry = describe(plan.*side.source);
    entry["text"] = toJsonText((plan.*side.source).code.text);
    sides.push_back(std::move(entry));
  }
  return sides;
}

KernelPlan planFromJson(const json::Value& json) {
  KernelPlan plan;
  json::Path::Root root;
  for (const auto [side, entry] : llvm::zip(kSides, *json.getAsArray())) {
    readDescription(entry, plan.*side.source, root);
    (plan.*side.source).code.text = fromJsonText(*entry.getAsObject()->getString("text"));
  }
  return plan;
}

llvm::Expected<Bundle> readBundle(const std::string& path) {
  if (llvm::sys::fs::is_directory(path)) return readFolder(path);
  std::string text;
  Bundle bundle;
  if (auto error = readFile(path).moveInto(text)) return error;
  if (auto error = readReport(path, text).moveInto(bundle.report)) return error;
  return bundle;
}

llvm::Error writeBundle(const Bundle& bundle, const std::string& folder) {
  json::Array kernels;
  for (size_t i = 0; i < bundle.kernels.size(); ++i) {
    json::Object entry;
    for (const Side& side : kSides) {
      const KernelSource& source = bundle.kernels[i].*side.source;
      entry[side.name] = describe(source);
      if (source.unavailableBecause) continue;
      if (auto error = writeFile(folder, fileNameOf(i, side), source.code.text)) return error;
    }
    kernels.push_back(std::move(entry));
  }
  const std::string report = toCompactJson(bundle.report);
  if (auto error = writeFile(folder, kReport, report)) return error;
  json::Object manifest{{"bundle", kBundleVersion},
                        {"report_sha256", sha256Of(report)},
                        {"kernels", std::move(kernels)}};
  if (!bundle.entries.empty()) {
    manifest["entries"] = json::Array(bundle.entries);
    manifest["entries_sha256"] = hashOf(bundle.entries);
  }
  return writeFile(folder, kManifest,
                   llvm::formatv("{0:2}\n", json::Value(std::move(manifest))).str());
}

llvm::Error writeFile(const std::string& folder, const std::string& name, std::string_view text) {
  if (const std::error_code error = llvm::sys::fs::create_directories(folder))
    return llvm::createFileError(folder, error);
  return llvm::writeToOutput(folder + "/" + name, [&](llvm::raw_ostream& out) {
    out << text;
    return llvm::Error::success();
  });
}

}  // namespace widthlint::probing
