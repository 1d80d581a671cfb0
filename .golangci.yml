version: "2"
run:
  build-tags: [thorough]
linters:
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Text for people goes to memory or to standard error, where a failure has no remedy.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # Deferred on files that were only read, and on a lock that ends with the process.
        - (*os.File).Close
        - (*os.Root).Close
        - (*github.com/spar/spar/cli/internal/lab/runs.Folder).Close
        - (*github.com/spar/spar/cli/internal/lab/study.Lab).Close
    staticcheck:
      dot-import-whitelist: &avo
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
        - github.com/mmcloughlin/avo/reg
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: *avo
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
