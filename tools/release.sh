#!/usr/bin/env bash
# Trunk's post-build hook. It moves the site into a folder named after its contents, so that no URL ever holds two
# releases and no cache can mix them. Only the entry points stay at the root, and each names that folder.
set -euo pipefail
export LC_ALL=C
cd "${1:-$TRUNK_STAGING_DIR}"

# rewrite FILE SED_SCRIPT
rewrite() {
  sed -E "$2" "$1" >"$1.new"
  if cmp -s "$1" "$1.new"; then
    echo "release.sh: $1 has nothing that matches $2" >&2
    exit 1
  fi
  mv "$1.new" "$1"
}

find . -name '*.d.ts' -delete

# The host's own libraries, which the modules' catalogue names already.
[ -z "${SETWISE_ASSETS:-}" ] || cp "$SETWISE_ASSETS"/* assets/

# A worker's script is wasm-bindgen's glue and then its driver, in one file so that it takes one request.
cat runtime/worker.js >>setwise-worker.js
cat runtime/painter-worker.js >>setwise-painter.js
cat runtime/extras-worker.js >>setwise-extras.js
cat runtime/extras-worker.js >>setwise-decode.js
rm runtime/*worker.js

# cksum is the one checksum that Linux and macOS share.
release=release-$(printf %08x "$(find . -type f -exec cksum {} + | sort -k 3 | cksum | cut -d ' ' -f 1)")
mkdir "$release"
for entry in *; do
  case $entry in
    "$release" | index.html | setwise.js | embed.js | service-worker.js) ;;
    *) mv "$entry" "$release/" ;;
  esac
done

# data-js is left alone: boot.js imports it, from inside the folder.
rewrite index.html "s#(href|src|data-wasm)=\"\\./#\\1=\"./$release/#g; s#@RELEASE@#$release#"
rewrite setwise.js "/^import /s#\"\\./#\"./$release/#"

# The page's own files come first, so that the rest wait until the page has them.
files=$({
  grep -oE "$release/[^\"]+" index.html
  find "$release" -type f | sort
} | awk '!seen[$0]++' | paste -s -d ' ' -)
rewrite service-worker.js "s#@RELEASE@#$release#; s#@FILES@#$files#"
