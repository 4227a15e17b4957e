repos:
  - repo: local
    hooks:
      - id: widthlint
        name: widthlint
        entry: widthlint check --pre-commit --fail-level=high
        @LANGUAGE@
        stages: [@STAGE@commit, @STAGE@push, manual]
        always_run: true
        require_serial: true
        verbose: true  # Shows the findings that do not block.
