# Sourced: installs the other programs that the checks and benchmarks compare with, on Debian.
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
packages=(chromium firefox-esr fonts-dejavu-core fonts-noto-cjk fuzzylite lammps libopenblas-dev octave octave-fuzzy-logic-toolkit parallel pkg-config poppler-utils python3-venv time)
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)" != "${#packages[@]}" ]; then
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi

venv=${CARGO_TARGET_DIR:-$PWD/target}/venv
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --requirement .ci/requirements.txt
export PATH="$venv/bin:$PATH"
