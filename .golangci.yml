version: "2"
run:
  build-tags: [hadoop, docker]
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Messages go to stderr or to memory, where a failed write has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt]
