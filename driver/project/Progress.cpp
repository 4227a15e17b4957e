#include "driver/project/Progress.h"

#include "driver/report/Report.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {
namespace {

constexpr llvm::StringLiteral kEraseLine = "\r\033[K";
/// With wrapping off, a line longer than the terminal can still be erased.
constexpr llvm::StringLiteral kWrapOff = "\033[?7l";
constexpr llvm::StringLiteral kWrapOn = "\033[?7h";

}  // namespace

Progress::Progress(bool isShown, size_t total) : isShown_(isShown && total > 0), total_(total) {
  draw("analyzing");
}

Progress::~Progress() {
  if (isShown_) llvm::errs() << kEraseLine;
}

void Progress::advance(const std::string& file) {
  ++done_;
  draw(file);
}

void Progress::draw(const std::string& file) const {
  if (!isShown_) return;
  llvm::errs() << (kEraseLine + kWrapOff + "[" + llvm::Twine(done_) + "/" + llvm::Twine(total_) +
                   "] " + printable(file) + kWrapOn)
                      .str();
}

}  // namespace widthlint
