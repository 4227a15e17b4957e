# Metal's standard library.
version: 1
functions:
  - {name: metal::select, returns: "$2 ? $1 : $0"}
  - {name: metal::simd_broadcast, returns: in_another_lane($0)}
  - {name: metal::simd_broadcast_first, returns: in_another_lane($0)}
  - {name: metal::simd_shuffle, returns: in_another_lane($0)}
  - {name: metal::simd_shuffle_up, returns: in_another_lane($0)}
  - {name: metal::simd_shuffle_down, returns: in_another_lane($0)}
  - {name: metal::simd_shuffle_xor, returns: in_another_lane($0)}
  - {name: "metal::array::operator[]", returns: "$this.items[$0]"}
