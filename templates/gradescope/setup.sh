#!/usr/bin/env bash
# Installs bayesdrill in an environment of its own. Gradescope's harness needs the system's python3, so that is left alone.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
for root in "$here" "$here/.." /autograder; do
  if [ -f "$root/source/course.sqlite" ]; then break; fi
done
versions=(python3.13 python3.12 python3.11)

make_environment() {
  for python in python3 "${versions[@]}"; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11, 0, "final"))' 2>/dev/null; then
      "$python" -m venv --clear "$root/venv"
      return
    fi
  done
  return 1
}

install_with_apt() {
  apt-get update -qq
  for python in "${versions[@]}"; do
    # Ubuntu 22.04's own 3.11 is a release candidate, with a ~ in its version.
    if LC_ALL=C apt-cache policy "$python-venv" | grep -E 'Candidate: [0-9.]+-' >/dev/null; then
      apt-get install -y -qq --no-install-recommends "$python-venv"
      return
    fi
  done
  return 1
}

if ! make_environment; then
  if command -v apt-get >/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    if ! install_with_apt; then
      apt-get install -y -qq software-properties-common gnupg
      add-apt-repository -y ppa:deadsnakes/ppa
      install_with_apt
    fi
  else
    for python in "${versions[@]}"; do
      if dnf install -y -q "$python"; then break; fi
    done
  fi
  make_environment || { echo "No Python 3.11 or later could be installed on this image." >&2; exit 1; }
fi

# From this file, never by name: bayesdrill is on no package index.
"$root/venv/bin/python" -P -m pip install --quiet --no-cache-dir "$root"/source/bayesdrill-*.whl -r "$root/source/libraries.txt"
"$root/venv/bin/python" -P -c 'import bayesdrill.exports.gradescope.autograder'
