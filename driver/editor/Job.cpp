#include "driver/editor/Job.h"

#include "driver/report/JsonText.h"

namespace widthlint {

namespace json = llvm::json;

static json::Value toJSON(const LineRange& lines) {
  return json::Object{{"first", lines.first}, {"last", lines.last}};
}

static bool fromJSON(const json::Value& json, LineRange& lines, json::Path path) {
  json::ObjectMapper object(json, path);
  return object && object.map("first", lines.first) && object.map("last", lines.last);
}

json::Value toJSON(const Job& job) {
  json::Object unsaved;
  for (const auto& [file, text] : job.unsaved) unsaved[toJsonText(file)] = text;
  const auto folder = [](const std::optional<std::string>& path) {
    return path ? json::Value(toJsonText(*path)) : nullptr;
  };
  return json::Object{{"uri", job.uri},
                      {"path", toJsonText(job.path)},
                      {"text", job.text},
                      {"encoding", job.encoding},
                      {"workspace", folder(job.workspace)},
                      {"build_folder", folder(job.buildFolder)},
                      {"disk_revision", job.diskRevision},
                      {"focus", job.focus},
                      {"unsaved", std::move(unsaved)}};
}

bool fromJSON(const json::Value& json, Job& job, json::Path path) {
  json::ObjectMapper object(json, path);
  std::map<std::string, std::string> unsaved;
  if (!object || !object.map("uri", job.uri) || !object.map("path", job.path) ||
      !object.map("text", job.text) || !object.map("encoding", job.encoding) ||
      !object.map("workspace", job.workspace) || !object.map("build_folder", job.buildFolder) ||
      !object.map("disk_revision", job.diskRevision) || !object.map("focus", job.focus) ||
      !object.map("unsaved", unsaved))
    return false;
  job.path = fromJsonText(job.path);
  if (job.workspace) job.workspace = fromJsonText(*job.workspace);
  if (job.buildFolder) job.buildFolder = fromJsonText(*job.buildFolder);
  for (auto& [file, text] : unsaved) job.unsaved[fromJsonText(file)] = std::move(text);
  return true;
}

}  // namespace widthlint
