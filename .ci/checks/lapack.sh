#!/usr/bin/env bash
# Runs the least-squares tests on both solvers, and checks that they agree. Needs libopenblas-dev.
set -euo pipefail

results=$(cargo test -p learn-core -p rbf --features rbf/lapack --tests) || { echo "$results"; exit 1; }
echo "$results"
grep -q 'the_solvers_agree_on_an_ill_conditioned_design \.\.\. ok' <<<"$results"
