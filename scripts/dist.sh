#!/usr/bin/env bash
# Writes the binary archive, the air-gap bundle and their checksums into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/release.sh
source scripts/release.sh

readonly REPOSITORY=localhost/placegate
version=$(version)
engine=$(container_engine)
binary=$(static_binary)
arch=$(architecture "$binary")
archive=placegate-$version-linux-$arch
bundle=placegate-$version-airgap-$arch

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/$archive" "$work/$bundle" "$work/layout"

# checksums FOLDER
checksums() (
  cd "$1"
  sums=$(if command -v sha256sum >/dev/null; then sha256sum -- *; else shasum -a 256 -- *; fi)
  echo "$sums" >SHA256SUMS
)

# Leaves the image as an OCI layout in $work/layout.
export_image() {
  local format=()
  IMAGE=$REPOSITORY:$version PLACEGATE_BINARY=$binary scripts/image.sh
  [[ $("$engine" --version) != podman* ]] || format=(--quiet --format oci-archive)
  "$engine" save "${format[@]}" --output "$work/saved.tar" "$REPOSITORY:$version"
  tar -xf "$work/saved.tar" -C "$work/layout"
  [ -f "$work/layout/index.json" ] || fail "$engine did not write an OCI archive: use podman, or Docker 25 or later"
}

# Zarf and containerd find an image in an archive by this annotation, and the chart asks for it by digest.
name_by_digest() {
  local index=$work/layout/index.json
  sed -e 's|"io.containerd.image.name":"[^"]*",||' \
    -e "s|\"org.opencontainers.image.ref.name\"|\"io.containerd.image.name\":\"$REPOSITORY@$digest\",&|" \
    "$index" >"$work/index.json"
  grep -qF "$REPOSITORY@$digest" "$work/index.json" || fail "the archive from $engine does not name its image"
  mv "$work/index.json" "$index"
}

export_image
digest=$(grep -o 'sha256:[0-9a-f]\{64\}' "$work/layout/index.json" | head -n 1)
grep -q '"layers"' "$work/layout/blobs/${digest/://}" || fail "$engine saved an index, not one platform's image"
name_by_digest
(cd "$work/layout" && tar -cf "$work/$bundle/image.tar" -- *)

for file in zarf.yaml values.yaml; do
  sed "s|@VERSION@|$version|; s|@ARCH@|$arch|; s|@REPOSITORY@|$REPOSITORY|; s|@DIGEST@|$digest|" \
    "manifests/airgap/$file.in" >"$work/$bundle/$file"
done
helm package manifests/chart --destination "$work/$bundle" >/dev/null
for folder in "$work/$archive" "$work/$bundle"; do
  install -m 755 "$binary" "$folder/placegate"
  install -m 644 LICENSE "$folder/LICENSE"
done
checksums "$work/$bundle"

rm -rf dist
mkdir dist
for name in "$archive" "$bundle"; do
  tar -czf "dist/$name.tar.gz" --owner=0 --group=0 -C "$work" "$name"
done
checksums dist
echo "Wrote dist/$archive.tar.gz and dist/$bundle.tar.gz"
