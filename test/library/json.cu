// The JSON library needs no header, and a number from a document can have any value.
// RUN: expect-findings %s

#include <nlohmann/json.hpp>

using json = nlohmann::ordered_json;

struct Shape {
  int rows, cols;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, rows, cols)

static __global__ void fill(float* x, int cols) {
  x[blockIdx.x * cols + threadIdx.x] = 0;  // finds: narrow-offset high
}

static __global__ void fillChecked(float* x, int cols) { x[blockIdx.x * cols + threadIdx.x] = 0; }

void run(float* x, int rows, const std::string& text) {
  const json config = json::parse(text);
  for (const auto& [key, value] : config.items()) std::cout << key << value.dump(2);
  const int cols = config["width"].get<int>();
  if (cols < 1 || cols > 4096) return;
  fill<<<rows, 256>>>(x, cols);
  if (rows <= config.value("most_rows", 1024) % 65536) fillChecked<<<rows, 256>>>(x, cols);
}
