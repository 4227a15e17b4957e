version: 1
level: low # NOLINTBEGIN(width-*)
checks: ["*", -width-zero-divisor]
exclude:
  - vendor/
  - "!**/keep*.cu"
include-dirs: [include] # NOLINTEND(width-*)
defines: USE_FP16=1
largest-buffer: 1.5 TiB
outer-axes: [clips, "*_frames"]
typical-bounds: &bounds {head_dim: 256, "num_*": 2^16 - 1}
assumed-bounds:
  <<: *bounds
  rows: INT_MAX
functions:
  - name: REQUIRE
    ensures: |
      $0
  - {name: 'Matrix::rows', size: dimension}
  - {name: run, launches: 3, assigns: {1: $0 / 2}}
  - {name: grab, allocates: [1], returns: $1}
