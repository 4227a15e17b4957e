# These run the widthlint on PATH, so that installing a hook never compiles anything.
# widthlint finds the files itself: a changed header matters to the files that include it.
- id: widthlint
  name: widthlint
  description: Block a commit that introduces index arithmetic that wraps.
  language: system
  entry: widthlint check --pre-commit
  pass_filenames: false
  always_run: true

- id: widthlint-all
  name: widthlint (all files)
  description: Report every finding in the repository that no baseline lists.
  language: system
  entry: widthlint check
  pass_filenames: false
  always_run: true
