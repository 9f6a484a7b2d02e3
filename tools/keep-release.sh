#!/usr/bin/env bash
# Copies the release that a site serves now into a folder with the next one, so that open tabs keep working.
#
#     tools/keep-release.sh https://example.org/setwise dist
set -euo pipefail
site=${1%/}
folder=$2

# The service worker lists the files of its release. A site that has not been published yet has none.
files=$(curl --fail --silent --location "$site/service-worker.js" | grep -oE 'release-[0-9a-f]{8}(/[[:alnum:]_][[:alnum:]_.-]*)+' | sort -u) || exit 0
for file in $files; do
  [ -e "$folder/$file" ] || curl --fail --silent --show-error --location --create-dirs --output "$folder/$file" "$site/$file"
done
