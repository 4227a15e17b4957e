# Each key has an effect on src/configured.cu or third_party/.
version: 1
level: medium
checks: [-width-zero-divisor]
exclude: [third_party/, "*.generated.cu"]
include-dirs: [include/rows]
defines: [WITH_PLANES=1]
largest-buffer: 24 GiB
outer-axes: [clips, views]
typical-bounds:
  lanes: 64
  "taps*": 256
assumed-bounds:
  experts: 2^10
  "slots*": 0xffff
functions:
  - name: REQUIRE
    ensures: $0
  - name: clamp_tile
    returns: min($0, 128)
  - name: split_lane
    assigns: {1: $0 / 32 % 32, 2: $0 % 32}
  - name: Matrix::total
    size: dimension
  - name: pool_reserve
    allocates: [1]
  - name: enqueue
    launches: 5
