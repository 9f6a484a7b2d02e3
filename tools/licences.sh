#!/usr/bin/env bash
# A hook of Trunk's. It writes licences.txt: the credits and licence texts of all that the site holds.
set -euo pipefail
export LC_ALL=C
target=wasm32-unknown-unknown

heading() { printf '\n\n========== %s ==========\n\n' "$1"; }

# A line for each third-party crate in the modules: "NAME vVERSION|LICENCE|REPOSITORY".
crates=$(
  cargo tree --quiet --package setwise-app --package setwise-modules --target $target --edges normal,no-proc-macro \
    --prefix none --format '{p}|{l}|{r}' | sed '/^setwise-/d; /^$/d; s/ (\*)$//' | sort -u
)
folders=$(cargo metadata --quiet --format-version 1 --filter-platform $target | grep -o '"manifest_path":"[^"]*' | cut -d '"' -f 4)

# A line for each licence file: its checksum and size, its path and its crate. Equal texts then stand together.
texts() {
  local name version file
  while IFS=' |' read -r name version _; do
    for file in "$(dirname "$(grep -F "/$name-${version#v}/Cargo.toml" <<<"$folders")")"/*; do
      case ${file##*/} in
        [Ll][Ii][Cc][Ee][Nn]* | COPY* | NOTICE*) [ ! -f "$file" ] || echo "$(cksum <"$file")|$file|$name" ;;
      esac
    done
  done <<<"$crates" | sort
}

{
  # The byte order mark tells a browser that this is UTF-8.
  printf '\357\273\277%s\n' "The code of Setwise is under the MIT or the Apache 2.0 licence, as you choose. So is Rust's standard library."
  echo "The data, the font and the Rust crates below keep their own licences."
  echo "CC BY 4.0 is at https://creativecommons.org/licenses/by/4.0/. The other texts follow."
  for file in crate/data/assets/CREDITS.md web/assets/examples/CREDITS.md crate/export/fonts/OFL.txt LICENSE-* licences/*; do
    heading "$file"
    cat "$file"
  done
  heading "Rust crates"
  printf '%s\n\n' "A crate that ships no licence file has the standard text, and its repository names the authors."
  sed 's/|$//; s/|/, /g' <<<"$crates"
  texts | awk -F '|' '
    $1 != last { if (last) print file "|" names; last = $1; file = $2; names = $3; next }
    { names = names ", " $3 }
    END { print file "|" names }
  ' | while IFS='|' read -r file names; do
    heading "$names"
    cat "$file"
  done
} >"${1:-$TRUNK_STAGING_DIR}/licences.txt"
