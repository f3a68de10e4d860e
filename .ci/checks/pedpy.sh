#!/bin/bash
# PedPy must open our trajectory files without options, and measure them as we do.
set -euo pipefail
cargo build --quiet --release -p evac-files --all-features --examples
python .ci/checks/pedpy_agreement.py "${CARGO_TARGET_DIR:-target}/release/examples"
