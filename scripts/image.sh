#!/usr/bin/env bash
# Builds the container image, named $IMAGE or else localhost/placegate:VERSION.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/release.sh
source scripts/release.sh

image=${IMAGE:-localhost/placegate:$(version)}
engine=$(container_engine)
binary=$(static_binary)
arch=$(architecture "$binary")

context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
install -m 755 "$binary" "$context/placegate"
install -m 644 LICENSE "$context/LICENSE"

# Docker's attestations would wrap the image in an index.
BUILDX_NO_DEFAULT_ATTESTATIONS=1 "$engine" build --quiet --platform "linux/$arch" --tag "$image" \
  --label "org.opencontainers.image.version=$(version)" --file manifests/Containerfile "$context" >/dev/null
echo "Built $image"
