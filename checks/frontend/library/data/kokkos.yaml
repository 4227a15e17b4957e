# Kokkos.
version: 1
functions:
  - name: Kokkos::View::View
    arguments: [2, 3, 4, 5, 6, 7]
    allocates: [1, 2, 3, 4, 5, 6]
    ensures: $this.extent(0) == $1
  - {name: Kokkos::View::size, size: count}
  - {name: Kokkos::View::span, size: count}
