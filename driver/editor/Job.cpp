#include "driver/editor/Job.h"

#include "driver/report/JsonText.h"

namespace widthlint {

namespace json = llvm::json;

json::Value toJSON(const Job& job) {
  json::Object unsaved;
  for (const auto& [uri, text] : job.unsaved) unsaved[uri] = text;
  return json::Object{{"uri", job.uri},
                      {"text", job.text},
                      {"encoding", job.encoding},
                      {"workspace", toJsonText(job.workspace)},
                      {"build_folder", toJsonText(job.buildFolder)},
                      {"disk_revision", job.diskRevision},
                      {"focus", job.focus},
                      {"unsaved", std::move(unsaved)}};
}

bool fromJSON(const json::Value& json, Job& job, json::Path path) {
  json::ObjectMapper object(json, path);
  if (!object || !object.map("uri", job.uri) || !object.map("text", job.text) ||
      !object.map("encoding", job.encoding) || !object.map("workspace", job.workspace) ||
      !object.map("build_folder", job.buildFolder) ||
      !object.map("disk_revision", job.diskRevision) || !object.map("focus", job.focus) ||
      !object.map("unsaved", job.unsaved))
    return false;
  job.workspace = fromJsonText(job.workspace);
  job.buildFolder = fromJsonText(job.buildFolder);
  return true;
}

}  // namespace widthlint
