#!/usr/bin/env bash
# Puts programs into .tools, which Git ignores: those that are named, or else all that the cluster tests run.
#
#   scripts/tools.sh [caddy] [conftest] [etcd] [helm] [kubectl] [kube-proxy] [kubelet] [shellcheck] [traefik]
#
# Kubernetes' servers go into .tools/VERSION/bin, and the rest into .tools/bin. KUBERNETES_VERSION, such as 1.34, picks
# another version than the usual one, to which .tools/kubernetes leads.
#
# A program comes from PATH (no server does), else from conda-forge through micromamba, mamba or conda, else from its
# project's official release, checked against the checksum published with it. Failing that, the usual version's control
# plane is built with Go.
set -euo pipefail

readonly KUBERNETES=1.37.2 KUBECTL=1.34.3 ETCD=3.6.4 HELM=4.2.0 CONFTEST=0.68.0

root=$(cd "$(dirname "$0")/.." && pwd)
kubernetes=${KUBERNETES_VERSION:-$KUBERNETES}
[ $# -gt 0 ] || set -- etcd kubectl helm kube-apiserver kube-scheduler kube-controller-manager
for tool in "$@"; do
  case $tool in
    kube-apiserver | kube-scheduler | kube-controller-manager | kube-proxy | kubelet) ;;
    caddy | conftest | etcd | helm | kubectl | shellcheck | traefik) ;;
    *) echo "error: $0 does not know the program $tool" >&2 && exit 2 ;;
  esac
done

# select_folder FOLDER PROGRAM... says what the functions below get, and where they put it.
select_folder() {
  tools=$1 wanted=("${@:2}")
  mkdir -p "$tools/bin"
}

missing() {
  local tool
  for tool in "${wanted[@]}"; do
    [ -x "$tools/bin/$tool" ] || echo "$tool"
  done
}

from_path() {
  local tool found
  for tool in $(missing); do
    if found=$(command -v "$tool"); then ln -sf "$found" "$tools/bin/$tool"; fi
  done
}

conda_package() {
  case $1 in
    kube-* | kubelet) echo "kubernetes-server=$kubernetes" ;;
    kubectl) echo "kubernetes-client=$KUBECTL" ;;
    helm) echo kubernetes-helm ;;
    *) echo "$1" ;;
  esac
}

from_conda() {
  local manager tool packages=() verb=create
  manager=$(command -v micromamba || command -v mamba || command -v conda) || return 0
  for tool in $(missing); do packages+=("$(conda_package "$tool")"); done
  [ ${#packages[@]} -gt 0 ] || return 0
  [ ! -d "$tools/conda/conda-meta" ] || verb=install
  echo "Installing $(missing | xargs) from conda-forge" >&2
  "$manager" "$verb" --yes --quiet --prefix "$tools/conda" --override-channels --channel conda-forge \
    "${packages[@]}" >&2 || return 0
  for tool in $(missing); do ln -sf "../conda/bin/$tool" "$tools/bin/$tool"; done
}

# fetch URL CHECKSUMS_URL leaves the verified file at $work/download.
# A checksum file holds either a bare digest, or lines of digest and file name.
fetch() {
  local expected actual
  curl --fail --silent --show-error --location --connect-timeout 15 --output "$work/download" "$1" || return 1
  expected=$(curl --fail --silent --show-error --location "$2" |
    awk -v name="${1##*/}" 'NF == 1 || $2 == name { print $1 }') || return 1
  actual=$({ sha256sum || shasum -a 256; } <"$work/download" 2>/dev/null | cut -d ' ' -f 1)
  if [ -z "$expected" ] || [ "$expected" != "$actual" ]; then
    echo "$1 has the SHA-256 digest '$actual', but '$expected' was published" >&2
    return 1
  fi
}

# unpack MEMBER replaces the downloaded archive by one of its files.
unpack() {
  tar -xzOf "$work/download" "$1" >"$work/member" && mv "$work/member" "$work/download"
}

release() {
  local os arch url version
  os=$(uname -s | tr '[:upper:]' '[:lower:]')
  arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  case $1 in
    kube*)
      version=$kubernetes
      [[ $version == *.*.* ]] || version+=.0
      [ "$1" != kubectl ] || version=$KUBECTL
      url=https://dl.k8s.io/release/v$version/bin/$os/$arch/$1
      fetch "$url" "$url.sha256"
      ;;
    etcd)
      url=https://github.com/etcd-io/etcd/releases/download/v$ETCD
      fetch "$url/etcd-v$ETCD-$os-$arch.tar.gz" "$url/SHA256SUMS" && unpack "etcd-v$ETCD-$os-$arch/etcd"
      ;;
    helm)
      url=https://get.helm.sh/helm-v$HELM-$os-$arch.tar.gz
      fetch "$url" "$url.sha256sum" && unpack "$os-$arch/helm"
      ;;
    conftest)
      url=https://github.com/open-policy-agent/conftest/releases/download/v$CONFTEST
      fetch "$url/conftest_${CONFTEST}_$(uname -s)_${arch/amd64/x86_64}.tar.gz" "$url/checksums.txt" &&
        unpack conftest
      ;;
    *)
      echo "$1 publishes no checksums, so it is not downloaded" >&2
      return 1
      ;;
  esac
}

from_releases() {
  local tool
  for tool in $(missing); do
    echo "Downloading $tool from its official release" >&2
    if release "$tool"; then
      rm -f "$tools/bin/$tool"
      install -m 755 "$work/download" "$tools/bin/$tool"
    fi
  done
}

from_source() {
  [ -z "$(missing)" ] || "$root/scripts/neighbours.sh" kubernetes
}

insist() {
  [ -n "$(missing)" ] || return 0
  cat >&2 <<MESSAGE
error: could not get $(missing | xargs).
Put them in $tools/bin, or install micromamba (https://mamba.readthedocs.io), and run this again.
The tests that need none of them run with: cargo test
MESSAGE
  exit 1
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

servers=() others=()
for tool in "$@"; do
  case $tool in
    kube-* | kubelet) servers+=("$tool") ;;
    *) others+=("$tool") ;;
  esac
done

if [ ${#others[@]} -gt 0 ]; then
  select_folder "$root/.tools" "${others[@]}"
  from_path
  from_conda
  from_releases
  insist
fi

if [ ${#servers[@]} -gt 0 ]; then
  select_folder "$root/.tools/$kubernetes" "${servers[@]}"
  if [ "$kubernetes" = "$KUBERNETES" ]; then
    # conda-forge does not have this version.
    ln -sfn "$KUBERNETES" "$root/.tools/kubernetes"
    from_releases
    from_source
  else
    from_conda
    from_releases
  fi
  insist
fi
