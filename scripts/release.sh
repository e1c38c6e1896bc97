#!/usr/bin/env bash
# Builds release archives. Needs Go, tar, zip and shasum.
set -euo pipefail

if [[ ! ${1:-} =~ ^v?[0-9][0-9A-Za-z.+-]*$ ]]; then
  cat >&2 <<'USAGE'
Usage: scripts/release.sh VERSION [OS/ARCH]...

Writes an archive for each platform, and SHA256SUMS, to $MRGO_DIST (default: dist).
The default platforms are Linux, macOS and Windows, on amd64 and arm64.
USAGE
  exit 2
fi
version=$1
shift
[[ $# -gt 0 ]] || set -- {linux,darwin,windows}/{amd64,arm64}

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${MRGO_DIST:=$root/dist}"
dist=$(cd "$MRGO_DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$root"

# copy_licenses FOLDER collects the notices of the libraries that the executables link.
copy_licenses() {
  local module folder
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u |
    while read -r module folder; do
      mkdir -p "$1/$module"
      find "$folder" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) \
        -exec install -m 644 {} "$1/$module" \;
    done
}

export CGO_ENABLED=0 GOOS GOARCH
archives=()
for platform; do
  GOOS=${platform%/*} GOARCH=${platform#*/}
  name=mrgo-$version-$GOOS-$GOARCH
  go build -trimpath -buildvcs=false -ldflags "-s -w -X example.com/mrgo/internal/version.Version=$version" \
    -o "$stage/$name/bin/" ./cmd/...
  cp -R LICENSE README.md data docs "$stage/$name"
  copy_licenses "$stage/$name/licenses"
  if [[ $GOOS == windows ]]; then
    archive=$name.zip
    (cd "$stage" && zip -qr "$archive" "$name")
  else
    archive=$name.tar.gz
    tar -C "$stage" -czf "$stage/$archive" "$name"
  fi
  mv "$stage/$archive" "$dist"
  archives+=("$archive")
  echo "$dist/$archive"
done
cd "$dist"
shasum -a 256 "${archives[@]}" >SHA256SUMS
