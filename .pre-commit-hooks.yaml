# These run the widthlint on PATH. `widthlint init` writes a hook that installs itself from a wheel.
# The stages have the names that pre-commit knew before version 3.2, and still takes.
- id: widthlint
  name: widthlint
  description: Block a commit or a push that makes index arithmetic wrap sooner.
  language: system
  entry: widthlint check --pre-commit
  stages: [commit, push, manual]
  # The list of files tells a commit from --all-files. A commit that only deletes has none.
  always_run: true
  require_serial: true

- id: widthlint-all
  name: widthlint (all files)
  description: Report every finding in the repository that no baseline lists.
  language: system
  entry: widthlint check
  stages: [commit, push, manual]
  pass_filenames: false
  always_run: true
