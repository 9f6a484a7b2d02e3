#!/usr/bin/env bash
# Makes a copy of the built-in data with a host's own files in it. docs/hosting.md says which files those can be.
#
#   tools/assets.sh FOLDER OUT
set -euo pipefail
shopt -s nullglob
export LC_ALL=C

own=$1
out=$2
catalogue=$out/catalogue.tsv
fail() { echo "assets.sh: $*" >&2; exit 1; }

[ -d "$own" ] || fail "$own is not a folder."
mkdir -p "$out"
cp "$(dirname "$0")"/../crate/data/assets/* "$out"

text() { gzip --decompress --stdout --force "$1" | tr -d '\r'; }

# set_cell NAME COLUMN VALUE: changes one library's row of the catalogue.
set_cell() {
  VALUE=$3 awk -F '\t' -v OFS='\t' -v name="$1" -v wanted="$2" '
    NR == 1 { for (i = 1; i <= NF; i++) if ($i == wanted) column = i }
    NR > 1 && $1 == name { $column = ENVIRON["VALUE"] }
    { print }
  ' "$catalogue" >"$catalogue.new"
  mv "$catalogue.new" "$catalogue"
}

add_library() {
  local file=$1 stem name release='' sets
  stem=$(basename "${file%.gz}" .gmt)
  name=$stem
  # MSigDB's files are named as c2.cp.reactome.v2024.1.Hs.symbols.gmt is.
  if [[ $stem =~ ^(.+)\.v(20[0-9][0-9]\.[0-9]+)\.(Hs|Mm)\.(symbols|entrez)$ ]]; then
    release=${BASH_REMATCH[2]}
    name=$(awk -F '\t' -v collection="${BASH_REMATCH[1]}" '$9 == collection { print $1 }' "$catalogue")
    name=${name:-${BASH_REMATCH[1]}}
  fi
  name=$(printf %s "$name" | tr 'A-Z' 'a-z' | tr -cs 'a-z0-9' -)
  case $name in
    chromosomes | cytobands | cytoband-leaves) fail "builtin:$name is taken by the chromosome bands. Rename $file." ;;
  esac
  sets=$(text "$file" | awk -F '\t' '/[^[:space:]]/ { if (NF < 3) exit 1; sets++ } END { print sets + 0 }') && [ "$sets" -gt 0 ] ||
    fail "$file is not a GMT file. Give each set a line: its name, a description and its genes, separated by tabs."
  text "$file" | gzip -9 --no-name >"$out/$name.gmt.gz"

  cut -f 1 "$catalogue" | grep -qxF "$name" || printf '%s\t%s\tFrom this site\t\t\t\t\t\t\n' "$name" "$stem" >>"$catalogue"
  set_cell "$name" sets "$sets"
  if [ -n "$release" ]; then
    set_cell "$name" version "MSigDB $release"
    set_cell "$name" date "${release%.*}"
  else
    set_cell "$name" version "$stem.gmt"
    set_cell "$name" date "$(date -r "$file" +%Y-%m)"
  fi
  # A newer release of a built-in collection keeps its credit. Any other file is the host's to describe.
  if [ -z "$release" ] || [ -z "$(awk -F '\t' -v name="$name" '$1 == name { print $9 }' "$catalogue")" ]; then
    set_cell "$name" licence "the terms of this site"
    set_cell "$name" credit "the host of this site"
  fi
  echo "builtin:$name has $sets sets from $file"
}

found=0
for file in "$own"/*.gmt "$own"/*.gmt.gz; do
  add_library "$file"
  found=1
done
for file in "$own"/*.obo "$own"/*.obo.gz; do
  # Definitions and synonyms are most of the file, and are not used.
  text "$file" | grep -E '^(\[|(format-version|data-version|id|name|namespace|alt_id|is_a|is_obsolete):|relationship: part_of )' |
    sed -E '/^(is_a|relationship):/s/ !.*//' | gzip -9 --no-name >"$out/go.obo.gz" || true
  [ "$(text "$out/go.obo.gz" | grep -c '^id: GO:')" -gt 0 ] || fail "$file defines no GO term. Use go-basic.obo."
  echo "The Gene Ontology is from $file"
  found=1
done
[ "$found" = 1 ] || fail "$own has no .gmt or .obo file."

if [ -f "$own/libraries.tsv" ]; then
  cells=$(text "$own/libraries.tsv" | awk -F '\t' -v OFS='\t' '
    NR == 1 { split($0, header); next }
    { for (i = 2; i <= NF; i++) if ($i != "") print $1, header[i], $i }
  ')
  while IFS=$'\t' read -r name column value; do
    [ -n "$name" ] || continue
    cut -f 1 "$catalogue" | grep -qxF "$name" || fail "libraries.tsv describes $name, but there is no such library."
    [[ $column =~ ^(title|group|version|date|licence|credit)$ ]] ||
      fail "libraries.tsv has the column $column. After name, it may have title, group, version, date, licence and credit."
    set_cell "$name" "$column" "$value"
  done <<<"$cells"
fi
