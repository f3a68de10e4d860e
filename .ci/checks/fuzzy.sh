#!/bin/bash
# fuzzylite and Octave, given our exports, must compute what we recall.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cargo run --quiet --release -p infgmn --example exports -- "$folder"
python .ci/checks/fuzzy_agreement.py "$folder"
python .ci/checks/fcl_grammar.py "$folder/straight.fcl" "$folder/tuned.fcl"
