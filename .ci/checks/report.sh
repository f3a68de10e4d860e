#!/bin/bash
# The report must work in Chromium, offline, at laptop and phone width, on paper and in Firefox.
set -euo pipefail
python .ci/checks/report_in_browser.py "${CARGO_TARGET_DIR:-target}/release/evac"
python .ci/checks/report_on_paper.py "${CARGO_TARGET_DIR:-target}/release/evac"
