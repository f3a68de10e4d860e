#!/bin/bash
# PedPy must open our trajectory files without options, and measure them as we do.
set -euo pipefail
python .ci/checks/pedpy_agreement.py "${CARGO_TARGET_DIR:-target}/release/evac"
