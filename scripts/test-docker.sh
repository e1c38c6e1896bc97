#!/usr/bin/env bash
# Runs the tests tagged docker on a throwaway engine (see test-engine.sh), or with
# --my-engine on the one that `docker` reaches, as the Compose project mrgo-test.
# Usage: scripts/test-docker.sh [--my-engine] [GO_TEST_ARGUMENT]...   (default: every such package)
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/test-suite.sh
source scripts/test-suite.sh

# The expected results come from the Java jobs, which run on this machine.
scripts/test-cluster.sh build
eval "$(scripts/test-cluster.sh env)"

if [[ ${1:-} == --my-engine ]]; then
  shift
else
  trap 'scripts/test-engine.sh stop' EXIT
  scripts/test-engine.sh start
  eval "$(scripts/test-engine.sh env)"
fi
run_suite docker "$@"
