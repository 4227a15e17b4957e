# Classes that only the parser and its stand-in headers declare.
version: 1
functions:
  # The class of a field whose type is missing. It holds whatever it is given.
  - {name: __widthlint_opaque::__widthlint_opaque, arguments: 1, assigns: {$this: $0}}
  - {name: __widthlint_opaque::operator T, returns: $this}
