#include "driver/editor/Server.h"

#include <unistd.h>

#include <csignal>

#include "driver/editor/Passes.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kServerNotInitialized = -32002;
/// LSP's `TextDocumentSyncKind`.
constexpr int kIncrementalSync = 2;
constexpr llvm::StringLiteral kApplyFix = "widthlint.applyFix";

json::Value capabilities() {
  return json::Object{
      {"capabilities",
       json::Object{
           {"textDocumentSync",
            json::Object{{"openClose", true}, {"change", kIncrementalSync}, {"save", true}}},
           {"codeActionProvider", true},
           {"executeCommandProvider", json::Object{{"commands", json::Array{kApplyFix}}}}}},
      {"serverInfo", json::Object{{"name", "widthlint"}}}};
}

/// Gives the answers of a server that finds nothing. The session adds to them, as it does to
/// clangd's.
class Server {
 public:
  Server(const Channel& editor, Session& session) : editor_(editor), session_(session) {}

  /// The exit status, once the editor asks for the end.
  std::optional<int> handle(llvm::StringRef body) {
    const json::Object message = parseMessage(body);
    const std::optional<llvm::StringRef> method = message.getString("method");
    const json::Value* id = message.get("id");
    if (message.empty()) refuse(nullptr, kParseError, "the message is no JSON object");
    if (method == "exit") return status();
    if (!method) return std::nullopt;  // A response.
    if (isShutDown_ || (!isInitialized_ && method != "initialize")) {
      if (id)
        refuse(*id, isShutDown_ ? kInvalidRequest : kServerNotInitialized,
               "the server is not running");
      return std::nullopt;
    }
    session_.onEditorMessage(body);
    if (id) answer(*id, method->str(), message);
    if (method == "textDocument/didClose")
      editor_.sendJson(json::Object{
          {"jsonrpc", "2.0"},
          {"method", "textDocument/publishDiagnostics"},
          {"params", json::Object{{"uri", stringAt(message, {"params", "textDocument", "uri"})},
                                  {"diagnostics", json::Array()}}}});
    return std::nullopt;
  }

  int status() const { return isShutDown_ ? EXIT_SUCCESS : EXIT_FAILURE; }

 private:
  void answer(const json::Value& id, const std::string& method, const json::Object& request) {
    json::Value result = nullptr;
    const json::Array* edits = memberAt(request, {"params", "arguments"}).getAsArray();
    if (method == "initialize") {
      isInitialized_ = true;
      result = capabilities();
    } else if (method == "shutdown") {
      isShutDown_ = true;
    } else if (method == "textDocument/codeAction") {
      result = json::Array();
    } else if (method == "workspace/executeCommand" && edits && !edits->empty()) {
      editor_.sendJson(json::Object{{"jsonrpc", "2.0"},
                                    {"id", ++requests_},
                                    {"method", "workspace/applyEdit"},
                                    {"params", json::Object{{"edit", edits->front()}}}});
    } else {
      return refuse(id, kMethodNotFound, "widthlint does not answer " + method);
    }
    std::string body;
    llvm::raw_string_ostream(body)
        << json::Value(json::Object{{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
    session_.onServerMessage(body);
  }

  void refuse(const json::Value& id, int code, const std::string& why) const {
    editor_.sendJson(json::Object{
        {"jsonrpc", "2.0"}, {"id", id}, {"error", json::Object{{"code", code}, {"message", why}}}});
  }

  const Channel& editor_;
  Session& session_;
  bool isInitialized_ = false;
  bool isShutDown_ = false;
  int requests_ = 0;
};

}  // namespace

void serveEditor(const std::vector<std::string>& worker, std::optional<std::string> buildFolder) {
  std::signal(SIGPIPE, SIG_IGN);
  Channel editor(STDIN_FILENO, STDOUT_FILENO);
  Session session(editor, {std::move(buildFolder), kApplyFix.str(), /*isAlone=*/true});
  startPasses(session, worker);
  Server server(editor, session);
  // The other threads have nothing to save, and the workers end with this process.
  while (const std::optional<std::string> body = editor.receive())
    if (const std::optional<int> status = server.handle(*body)) std::_Exit(*status);
  std::_Exit(server.status());
}

}  // namespace widthlint
