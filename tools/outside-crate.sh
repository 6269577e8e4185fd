#!/usr/bin/env bash
# Runs the embedding examples in a crate outside the checkout, which depends on the committed library by a local
# git URL and without default features. It builds every dependency again, so CI leaves it out.
set -euo pipefail
repository="$(git -C "$(dirname "$0")" rev-parse --show-toplevel)"
crate="$(mktemp -d)"
trap 'rm -rf "$crate"' EXIT
cd "$crate"
export CARGO_TARGET_DIR="$repository/target/outside"

git -C "$repository" archive HEAD docs/examples | tar -x
cat >Cargo.toml <<TOML
[package]
name = "outside"
edition = "2024"

[dependencies]
tidemill = { git = "file://$repository", rev = "$(git -C "$repository" rev-parse HEAD)", default-features = false }

[[bin]]
name = "host"
path = "docs/examples/host.rs"

[[bin]]
name = "plugin"
path = "docs/examples/plugin.rs"

[profile.dev]
debug = false
TOML

dependencies="$(cargo tree --prefix none --edges normal,build)"
if grep -E '^(clap|indicatif|ctrlc|inferno|anstream|axum|hyper|tokio|tiny_http|tungstenite|rusqlite|libsqlite3)' <<<"$dependencies"; then
  echo "these belong behind the feature cli" >&2
  exit 1
fi

for example in host plugin; do
  echo "== $example, with the default linker"
  cargo run --quiet --bin "$example"
  echo "== $example, with GNU ld"
  cargo rustc --quiet --bin "$example" -- -C link-arg=-fuse-ld=bfd
  if readelf --string-dump=.comment "$CARGO_TARGET_DIR/debug/$example" | grep 'Linker:'; then
    echo "another linker was used" >&2
    exit 1
  fi
  "$CARGO_TARGET_DIR/debug/$example"
done
