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

/// Listens to an editor's talk with clangd, and adds widthlint's diagnostics and quick fixes to
/// clangd's. Each method may be called from a thread of its own.
class Session {
 public:
  Session(const Channel& editor, std::string buildFolder) : editor_(editor) {
    settings_.buildFolder = std::move(buildFolder);
  }

  /// To be called before the message goes on to clangd.
  void onEditorMessage(llvm::StringRef body);

  /// Sends the message to the editor, with additions.
  void onClangdMessage(llvm::StringRef body);

  /// Waits for a document that needs analysis. States that were typed over are skipped.
  Job takeJob(Scope scope);
  void finishJob(const Job& job, Presentation result);

 private:
  struct Document {
    std::string uri;
    std::string text;
    std::string analyzedText;  ///< As it was for the last pass that ended in time.
    llvm::json::Value version = nullptr;
    bool isSaved = true;
    llvm::json::Array fromClangd;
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
  bool editsUnsavedFile(const llvm::json::Object& action, const Document& own) const;
  Document* documentAt(const std::string& uri);

  const Channel& editor_;
  std::mutex mutex_;
  std::condition_variable hasWork_;
  Job settings_;  ///< What all jobs share.
  bool takesActionLiterals_ = false;
  std::map<std::string, Document> documents_;  ///< By path.
  std::map<Scope, std::deque<std::string>> queues_;
  std::vector<llvm::json::Object> awaited_;  ///< Requests whose responses matter here.
};

}  // namespace widthlint
