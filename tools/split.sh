#!/usr/bin/env bash
# Moves the code that the first screen never calls out of the page's module, into one that is fetched with the first file.
# That takes about 70 kB, gzipped, from the first load. The page calls such code only after `App::attempt` has loaded it.
set -euo pipefail
export LC_ALL=C
cd "$TRUNK_STAGING_DIR"

if ! command -v wasm-split >/dev/null; then
  echo "split.sh: wasm-split is not installed, so the page is in one piece and over its budget. ./dev installs it." >&2
  exit
fi

later='setwise_app::(question|results|engine|data::(corrections|file_card|groups|libraries|loaded))::'
later+='|setwise_app::state::(files|saving)::.*closure'
later+='|setwise_model::(changes|corrections|order|rows|saving::(reopen|save))::'
later+='|setwise_protocol::|setwise_report::(fingerprint|report|table|tsv)::'
# The compiler merges equal functions under one name, so a small one may also serve the first screen.
fewest_instructions=60

page=$(echo setwise-app-*_bg.wasm)
rest=setwise-app-rest.wasm
wasm-opt --quiet --nm "$page" | grep -E "^ *($later)" | awk -v fewest=$fewest_instructions '$NF >= fewest { print $1 }' >later.txt
# Function names help to debug, and are not published.
names=$([ "$TRUNK_PROFILE" = release ] || echo --debuginfo)
wasm-split "$page" --split-funcs @later.txt --no-placeholders $names -o1 first.wasm -o2 $rest
mv first.wasm "$page"
sed "s#id=\"boot\"#& data-rest=\"$rest\"#" index.html >index.new
mv index.new index.html
rm later.txt
