#!/usr/bin/env bash
# Checks that the package is small, drops no target, and compiles from its own files alone.
set -euo pipefail
cd "$(dirname "$0")/.."
max_package_bytes=1500000

temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

cargo package --locked --no-verify --allow-dirty --target-dir "$temporary_directory" 2>&1 | tee "$temporary_directory/log"
if grep -q 'warning: ignoring' "$temporary_directory/log"; then
    echo "a target is missing from 'include' in Cargo.toml" >&2
    exit 1
fi
crates=("$temporary_directory"/package/*.crate)
if (($(wc -c <"${crates[0]}") > max_package_bytes)); then
    echo "the package is over $max_package_bytes bytes" >&2
    exit 1
fi

# -m resets the modification times, so that cargo does not reuse an earlier check.
tar -xzmf "${crates[0]}" -C "$temporary_directory"
cd "$temporary_directory"/tilestar-*
cargo check --locked --all-targets
