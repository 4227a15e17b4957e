# Settings for widthlint. Its manual lists all keys, in configuration.md.
version: 1

# Files that are not yours to repair, in .gitignore syntax:
# exclude: [third_party/]

# Limits that hold for every input, and so prove code safe:
# assumed-bounds: {head_dim: 512}
