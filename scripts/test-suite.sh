# shellcheck shell=bash
# Shared by test-hadoop.sh and test-docker.sh.

# tagged_packages TAG prints the packages that gain tests with TAG.
tagged_packages() {
  local format='{{.ImportPath}} {{.TestGoFiles}} {{.XTestGoFiles}}' with without
  with=$(go list -tags "$1" -f "$format" ./...) && without=$(go list -f "$format" ./...) &&
    grep -vxF "$without" <<<"$with" | grep _test.go | cut -d' ' -f1
}

# run_suite TAG [GO_TEST_ARGUMENT]... runs one package at a time, since they share a cluster.
# A skipped test fails the suite: it would hide a missing service.
run_suite() {
  local tag=$1 packages log status=0
  shift
  if [[ $# -eq 0 ]]; then
    packages=$(tagged_packages "$tag")
    # shellcheck disable=SC2086 # import paths hold no spaces
    set -- $packages
  fi
  log=$(mktemp)
  go test -tags "$tag" -p 1 -count=1 -timeout 35m -v "$@" 2>&1 | tee "$log" || status=1
  if grep -e '--- SKIP' "$log" >&2; then
    echo "the $tag suite must skip no test" >&2
    status=1
  fi
  rm "$log"
  return "$status"
}
