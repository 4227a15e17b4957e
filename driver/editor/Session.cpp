#include "driver/editor/Session.h"

#include <set>

#include "checks/model/Wording.h"
#include "driver/parse/Language.h"
#include "driver/project/Discovery.h"
#include "driver/report/OptionalText.h"
#include "driver/report/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

constexpr llvm::StringLiteral kPublish = "textDocument/publishDiagnostics";

std::string documentUri(const json::Object& message) {
  return stringAt(message, {"params", "textDocument", "uri"});
}

int64_t lineAt(const json::Object& owner, llvm::StringRef end) {
  return memberAt(owner, {"range", end, "line"}).getAsInteger().value_or(0);
}

bool isAskedFor(const json::Object& action, const json::Object& parameters) {
  const json::Array* kinds = memberAt(parameters, {"context", "only"}).getAsArray();
  if (kinds && !kinds->empty() && !llvm::is_contained(*kinds, json::Value("quickfix")))
    return false;
  const json::Object& diagnostic = *action.getArray("diagnostics")->front().getAsObject();
  return lineAt(diagnostic, "start") <= lineAt(parameters, "end") &&
         lineAt(parameters, "start") <= lineAt(diagnostic, "end");
}

json::Value asCommand(const json::Object& action, const std::string& command) {
  return json::Object{{"title", *action.get("title")},
                      {"command", command},
                      {"arguments", json::Array{*action.get("edit")}}};
}

/// In the answer to `initialize`. clangd had its own key before the protocol did.
std::string encodingChosenIn(const json::Object& response) {
  const auto standard =
      memberAt(response, {"result", "capabilities", "positionEncoding"}).getAsString();
  const auto ofClangd = memberAt(response, {"result", "offsetEncoding"}).getAsString();
  return standard.value_or(ofClangd.value_or("utf-16")).str();
}

/// What a quick pass says of coverage is left out, since it skips most functions.
void addNewFindings(json::Array found, json::Array& shown) {
  const auto identity = [](const json::Value& diagnostic) {
    const json::Object& object = *diagnostic.getAsObject();
    return std::pair(stringAt(object, {"code"}), lineAt(object, "start"));
  };
  std::set<std::pair<std::string, int64_t>> known;
  for (const json::Value& diagnostic : shown) known.insert(identity(diagnostic));
  for (json::Value& diagnostic : found) {
    const auto key = identity(diagnostic);
    if (key.first != kNotAnalyzed && !known.contains(key)) shown.push_back(std::move(diagnostic));
  }
}

}  // namespace

Session::Document* Session::documentAt(const std::string& uri) {
  const std::optional<std::string> path = pathOfUri(uri);
  const auto found = path ? documents_.find(*path) : documents_.end();
  return found == documents_.end() ? nullptr : &found->second;
}

void Session::onEditorMessage(llvm::StringRef body) {
  json::Object message = parseMessage(body);
  const std::string method = stringAt(message, {"method"});
  const std::scoped_lock lock(mutex_);
  Document* document = documentAt(documentUri(message));
  if (method == "initialize") {
    initialize(message);
    awaited_.push_back(std::move(message));
  } else if (method == "textDocument/didOpen") {
    open(message);
  } else if (method == "textDocument/didChange" && document) {
    change(*document, message);
  } else if (method == "textDocument/didClose" && document) {
    const bool wasSaved = document->isSaved;
    documents_.erase(documents_.find(document->path));
    if (!wasSaved) rereadDisk();
  } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
    if (document) document->isSaved = true;
    rereadDisk();
  } else if (method == "textDocument/codeAction" && document) {
    awaited_.push_back(std::move(message));
  }
}

void Session::initialize(const json::Object& message) {
  settings_.workspace = pathOfUri(stringAt(message, {"params", "rootUri"}));
  const json::Array* folders = memberAt(message, {"params", "workspaceFolders"}).getAsArray();
  if (!settings_.workspace && folders && !folders->empty() && folders->front().getAsObject())
    settings_.workspace = pathOfUri(stringAt(*folders->front().getAsObject(), {"uri"}));
  if (const auto database = unlessEmpty(
          stringAt(message, {"params", "initializationOptions", "compilationDatabasePath"})))
    settings_.buildFolder = absolutePath(*database, settings_.workspace.value_or("."));
  takesActionLiterals_ = memberAt(message, {"params", "capabilities", "textDocument", "codeAction",
                                            "codeActionLiteralSupport"})
                             .getAsObject() != nullptr;
}

void Session::open(const json::Object& message) {
  const std::optional<std::string> path = pathOfUri(documentUri(message));
  if (!path || (!isCFamilyFile(*path) && !(options_.isAlone && isPythonFile(*path)))) return;
  Document& document = documents_[*path];
  document = {.uri = documentUri(message),
              .path = *path,
              .text = stringAt(message, {"params", "textDocument", "text"}),
              .version = memberAt(message, {"params", "textDocument", "version"})};
  document.analyzedText = document.text;
  const auto saved = llvm::MemoryBuffer::getFile(*path);
  document.isSaved = saved && (*saved)->getBuffer() == document.text;
  enqueue(Scope::Whole, *path);
}

void Session::change(Document& document, const json::Object& message) {
  const json::Array* changes = memberAt(message, {"params", "contentChanges"}).getAsArray();
  if (!changes) return;
  const std::string before = document.text;
  for (const json::Value& change : *changes) {
    if (const json::Object* event = change.getAsObject())
      applyChange(document.text, *event, encodingNamed(settings_.encoding));
  }
  document.version = memberAt(message, {"params", "textDocument", "version"});
  document.isSaved &= document.text == before;

  // The two sides finish at different times; until then, the slower one's marks stay in place.
  const std::string& path = document.path;
  followEdit(document.fromServer, path, before, document.text);
  followEdit(document.ours.diagnostics, path, before, document.text);
  document.ours.actions.clear();
  std::erase(queues_[Scope::Whole], path);
  // Python has no headers to read, so its full pass is as quick.
  enqueue(isPythonFile(path) ? Scope::Whole : Scope::Edited, path);
}

void Session::enqueue(Scope scope, const std::string& path) {
  // What the user is typing in comes first.
  std::erase(queues_[scope], path);
  queues_[scope].push_front(path);
  hasWork_.notify_all();
}

void Session::rereadDisk() {
  ++settings_.diskRevision;
  std::deque<std::string>& queue = queues_[Scope::Whole];
  for (const auto& [path, document] : documents_) {
    if (!llvm::is_contained(queue, path)) queue.push_back(path);
  }
  hasWork_.notify_all();
}

Job Session::takeJob(Scope scope) {
  std::unique_lock lock(mutex_);
  std::deque<std::string>& queue = queues_[scope];
  hasWork_.wait(lock, [&] {
    std::erase_if(queue, [&](const std::string& path) { return !documents_.contains(path); });
    return !queue.empty();
  });
  const Document& document = documents_.at(queue.front());
  queue.pop_front();
  Job job = settings_;
  job.uri = document.uri;
  job.path = document.path;
  job.text = document.text;
  for (const Document& other : llvm::make_second_range(documents_))
    if (!other.isSaved && &other != &document) job.unsaved[other.path] = other.text;
  if (scope == Scope::Edited) job.focus = changedLines(document.analyzedText, document.text);
  return job;
}

void Session::finishJob(const Job& job, Presentation result) {
  const std::scoped_lock lock(mutex_);
  Document* document = documentAt(job.uri);
  if (!document || document->text != job.text) return;
  document->analyzedText = job.text;
  if (!job.focus) {
    document->ours = std::move(result);
    document->unsavedOthers = job.unsaved;
  } else {
    addNewFindings(std::move(result.diagnostics), document->ours.diagnostics);
    enqueue(Scope::Whole, job.path);
  }
  if ((options_.isAlone && !job.focus) || document->showsOurs ||
      !document->ours.diagnostics.empty())
    publish(*document, document->version);
}

void Session::publish(Document& document, json::Value version) {
  json::Array diagnostics = document.fromServer;
  diagnostics.insert(diagnostics.end(), document.ours.diagnostics.begin(),
                     document.ours.diagnostics.end());
  document.showsOurs = !document.ours.diagnostics.empty();
  json::Object parameters{{"uri", document.uri}, {"diagnostics", std::move(diagnostics)}};
  if (!version.getAsNull()) parameters["version"] = std::move(version);
  editor_.sendJson(
      json::Object{{"jsonrpc", "2.0"}, {"method", kPublish}, {"params", std::move(parameters)}});
}

void Session::onServerMessage(llvm::StringRef body) {
  const std::scoped_lock lock(mutex_);
  // Completions and semantic tokens are large, and need not be read.
  if (awaited_.empty() && !body.contains(kPublish)) return editor_.send(body);
  json::Object message = parseMessage(body);
  const std::optional<llvm::StringRef> method = message.getString("method");
  Document* document = documentAt(stringAt(message, {"params", "uri"}));
  const json::Array* diagnostics = memberAt(message, {"params", "diagnostics"}).getAsArray();
  if (method == kPublish && document && diagnostics) {
    document->fromServer = *diagnostics;
    return publish(*document, memberAt(message, {"params", "version"}));
  }

  const auto request = llvm::find_if(awaited_, [&](const json::Object& awaited) {
    return !method && memberAt(awaited, {"id"}) == memberAt(message, {"id"});
  });
  if (request == awaited_.end()) return editor_.send(body);
  if (stringAt(*request, {"method"}) == "initialize") {
    settings_.encoding = encodingChosenIn(message);
  } else {
    addActions(*request, message);
  }
  awaited_.erase(request);
  editor_.sendJson(std::move(message));
}

void Session::addActions(const json::Object& request, json::Object& response) {
  const Document* document = documentAt(documentUri(request));
  json::Array* actions = response.getArray("result");
  if (!document || !actions) return;
  for (const json::Value& value : llvm::reverse(document->ours.actions)) {
    const json::Object& action = *value.getAsObject();
    if (isAskedFor(action, *request.getObject("params")) && !editsStaleText(action, *document))
      actions->insert(actions->begin(),
                      takesActionLiterals_ ? value : asCommand(action, options_.applyCommand));
  }
}

/// Edits to another document fit only the text that it had for the analysis.
bool Session::editsStaleText(const json::Object& action, const Document& own) const {
  return llvm::any_of(*memberAt(action, {"edit", "changes"}).getAsObject(), [&](const auto& file) {
    const std::optional<std::string> path = pathOfUri(file.first);
    const auto other = path ? documents_.find(*path) : documents_.end();
    if (other == documents_.end() || &other->second == &own) return false;
    const auto analyzed = own.unsavedOthers.find(other->first);
    return analyzed == own.unsavedOthers.end() ? !other->second.isSaved
                                               : analyzed->second != other->second.text;
  });
}

}  // namespace widthlint
