// Answers one request a line on standard input:
//   replay PROGRAM INPUT...   prints `kind:line:ideal:narrow` for each value seen
//   differs PROGRAM INPUT...  prints 1 if a sink differs within the assumptions, or else 0
//   search PROGRAM            prints inputs for which a sink differs, if it finds any

#include <cstring>
#include <random>

#include "runtime.h"

namespace {

constexpr int kRestarts = 12;
constexpr int kTriesPerRestart = 400;

/// A value near a boundary: a power of two, a limit, another input, or a limit over another input.
long long boundaryValue(const Program& program, const Run& from, int input, std::mt19937& random) {
  const Ideal other = from.inputs[random() % program.inputCount];
  const Ideal limit = program.limitCount > 0 && random() % 4 != 0
                          ? program.limits[random() % program.limitCount]
                          : Ideal{1} << (31 + random() % 2);
  const Ideal own = from.inputs[input];
  const Ideal candidates[] = {1,
                              2,
                              limit,
                              limit,
                              other,
                              limit - other,
                              quotient(limit, other),
                              Ideal{1} << random() % 40,
                              program.most[input],
                              own,
                              own * 2,
                              own + own / 8};
  const Ideal value = candidates[random() % std::size(candidates)] + int(random() % 4 + 1) / 2 - 1;
  return max<Ideal>(0, min<Ideal>(value, program.most[input]));
}

/// Climbs towards inputs that get past the guards and bring narrow values near their limits.
bool search(const Program& program) {
  std::mt19937 random(program.inputCount);
  const auto score = [](const Run& done) { return min(done.sights, 60) + done.pressure / 4; };
  for (int restart = 0; restart < kRestarts; ++restart) {
    Run best{};
    for (int input = 0; input < program.inputCount; ++input) best.inputs[input] = random() % 4;
    for (int attempt = 0; attempt < kTriesPerRestart; ++attempt) {
      run = {};
      std::memcpy(run.inputs, best.inputs, sizeof run.inputs);
      do {
        const int input = int(random() % program.inputCount);
        run.inputs[input] = boundaryValue(program, run, input, random);
      } while (random() % 2 == 0);
      program.function();
      if (run.differs) return true;
      if (!run.breaksAssumption && (score(run) >= score(best) || random() % 64 == 0)) best = run;
    }
  }
  return false;
}

}  // namespace

int main() {
  char request[8];
  int index = 0;
  while (std::scanf("%7s %d", request, &index) == 2) {
    const Program& program = kPrograms[index];
    if (std::strcmp(request, "search") != 0) {
      run = {.printsAll = std::strcmp(request, "replay") == 0};
      for (int input = 0; input < program.inputCount; ++input)
        if (std::scanf("%lld", &run.inputs[input]) != 1) return 1;
      program.function();
      if (!run.printsAll) std::printf("%d", run.differs);
      if (run.printsAll && run.isEndless()) std::printf(" %d:0:0:0", Endless);
    } else if (search(program)) {
      for (int input = 0; input < program.inputCount; ++input)
        std::printf(" %lld", run.inputs[input]);
    }
    std::putchar('\n');
    std::fflush(stdout);
  }
}
