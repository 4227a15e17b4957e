// A Kokkos policy gives the range, and the body's parameter gives the index its width.
// RUN: expect-findings %s

#include <Kokkos_Core.hpp>

void flat(Kokkos::View<double*> x, int rows, int cols) {
  Kokkos::parallel_for("flat", rows, KOKKOS_LAMBDA(int row) {
    for (int col = 0; col < cols; ++col) x(row * cols + col) = 0;  // finds: late-widening high
  });
}

void viewMultipliesWide(Kokkos::View<double**> x, int rows, int cols) {
  Kokkos::parallel_for(Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {rows, cols}),
                       KOKKOS_LAMBDA(int row, int col) { x(row, col) = 0; });
}

void twoAxes(double* x, int rows, int cols) {
  Kokkos::parallel_for(Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {rows, cols}),
                       KOKKOS_LAMBDA(int row, int col) {
                         x[row * cols + col] = 0;  // finds: narrow-offset high
                       });
}

void smallRange(Kokkos::View<double*> x) {
  Kokkos::parallel_for(Kokkos::RangePolicy<>(0, 1000), KOKKOS_LAMBDA(int row) { x(row * 1000) = 0; });
}

struct Sum {
  Kokkos::View<const double*> x;
  int cols;
  KOKKOS_INLINE_FUNCTION void operator()(int row, double& total) const {
    total += x(row * cols);  // finds: late-widening high
  }
};

double reduce(Kokkos::View<const double*> x, int rows, int cols) {
  double total = 0;
  Kokkos::parallel_reduce("sum", rows, Sum{x, cols}, total);
  return total;
}

void teams(Kokkos::View<double*> x, int rows, int cols) {
  using Policy = Kokkos::TeamPolicy<>;
  Kokkos::parallel_for(Policy(rows, Kokkos::AUTO), KOKKOS_LAMBDA(const Policy::member_type& team) {
    const int row = team.league_rank();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cols), [&](int col) {
      x(row * cols + col) = 0;  // finds: late-widening high
    });
  });
}

// In a template that is read as written, the policy's arguments are a list with no type.
template <class Space>
void anySpace(double* x, int rows, int cols) {
  Kokkos::RangePolicy<Space> policy(0, rows);
  Kokkos::parallel_for("rows", policy, KOKKOS_LAMBDA(int row) {
    x[row * cols] = 0;  // finds: narrow-offset high
  });
}
