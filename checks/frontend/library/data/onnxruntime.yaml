# ONNX Runtime, and the narrowing helpers of the Guidelines Support Library that it uses.
version: 1
functions:
  - {name: .Shape, size: dimension}
  - {name: .Size, arguments: 0, size: count}
  - {name: ORT_ENFORCE, ensures: $0}
  - {name: ORT_RETURN_IF, ensures: "!$0"}
  - {name: ORT_RETURN_IF_NOT, ensures: $0}
  - {name: gsl::narrow, returns: $0, ensures: $result == $0}
  - {name: onnxruntime::narrow, returns: $0, ensures: $result == $0}
  # It checks nothing.
  - {name: narrow_cast, returns: $0}
  - {name: DivMod::div, returns: $0 / $this.d_}
  - {name: fast_divmod::div, returns: $0 / $this.d_}
