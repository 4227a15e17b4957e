#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "driver/editor/Channel.h"
#include "driver/editor/Presenter.h"

namespace widthlint {

/// After an edit, a quick pass adds the findings of the edited functions. A full pass then replaces
/// all findings, and brings their fixes.
enum class Scope { Edited, Whole };

/// Follows the messages between an editor and a server, and adds widthlint's diagnostics and quick
/// fixes to that server's. Each method may be called from a thread of its own.
class Session {
 public:
  struct Options {
    std::optional<std::string> buildFolder;
    /// For editors that take only commands: the one at which the server asks them to make an edit.
    std::string applyCommand;
    bool isAlone = false;  ///< The server publishes nothing, and serves any language.
  };

  Session(const Channel& editor, Options options) : editor_(editor), options_(std::move(options)) {
    settings_.buildFolder = options_.buildFolder;
  }

  /// To be called before the message goes on to the server.
  void onEditorMessage(llvm::StringRef body);

  /// Sends the message to the editor, with additions.
  void onServerMessage(llvm::StringRef body);

  /// Waits for a document that needs analysis. States that were typed over are skipped.
  Job takeJob(Scope scope);
  void finishJob(const Job& job, Presentation result);

 private:
  struct Document {
    std::string uri;
    std::string path;
    std::string text;
    std::string analyzedText;  ///< As it was for the last pass that ended in time.
    llvm::json::Value version = nullptr;
    bool isSaved = true;
    std::map<std::string, std::string> unsavedOthers;  ///< As they were for the last full pass.
    llvm::json::Array fromServer;
    Presentation ours;
    bool showsOurs = false;  ///< Whether the editor was last sent any of ours.
  };

  void initialize(const llvm::json::Object& message);
  void open(const llvm::json::Object& message);
  void change(Document& document, const llvm::json::Object& message);
  void enqueue(Scope scope, const std::string& path);
  void rereadDisk();
  void publish(Document& document, llvm::json::Value version);
  void addActions(const llvm::json::Object& request, llvm::json::Object& response);
  bool editsStaleText(const llvm::json::Object& action, const Document& own) const;
  Document* documentAt(const std::string& uri);

  const Channel& editor_;
  Options options_;
  std::mutex mutex_;
  std::condition_variable hasWork_;
  Job settings_;  ///< What all jobs share.
  bool takesActionLiterals_ = false;
  std::map<std::string, Document> documents_;  ///< By path.
  std::map<Scope, std::deque<std::string>> queues_;
  std::vector<llvm::json::Object> awaited_;  ///< Requests whose responses matter here.
};

}  // namespace widthlint
