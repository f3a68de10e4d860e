#!/bin/bash
# The report must work in Chromium, offline, at laptop and phone width.
set -euo pipefail
python .ci/checks/report_in_browser.py "${CARGO_TARGET_DIR:-target}/release/evac"
