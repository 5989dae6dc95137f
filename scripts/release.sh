# shellcheck shell=bash
# What image.sh and dist.sh share. It is sourced, from the repository's root.
#
#   PLACEGATE_BINARY   a static Linux binary to package, instead of building one
#   CONTAINER_ENGINE   podman or docker; by default the first that is installed

fail() {
  echo "error: $*" >&2
  exit 1
}

version() {
  sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml
}

container_engine() {
  command -v "${CONTAINER_ENGINE:-podman}" || { [ -z "${CONTAINER_ENGINE:-}" ] && command -v docker; } ||
    fail "${CONTAINER_ENGINE:-podman or docker} is not installed"
}

# Prints the path of a static binary, building it if none was given.
static_binary() {
  local target
  if [ -n "${PLACEGATE_BINARY:-}" ]; then
    [ -f "$PLACEGATE_BINARY" ] || fail "PLACEGATE_BINARY names $PLACEGATE_BINARY, which is not a file"
    if [[ $(ldd "$PLACEGATE_BINARY" 2>&1) == *"=>"* ]]; then
      fail "$PLACEGATE_BINARY needs shared libraries, and the image has none: build it with +crt-static"
    fi
    echo "$PLACEGATE_BINARY"
    return
  fi
  target=$(rustc -vV | sed -n 's/^host: //p')
  [[ $target == *-linux-* ]] || fail "this needs a Linux binary: run it on Linux, or set PLACEGATE_BINARY"
  # With --target, the flag does not reach procedural macros, which cannot be static.
  RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static" \
    "${CARGO:-cargo}" build --locked --release --bin placegate --target "$target" >&2 || exit
  echo "${CARGO_TARGET_DIR:-target}/$target/release/placegate"
}

# Prints the architecture in a binary's ELF header.
architecture() {
  case $(od -An -tx1 -N19 "$1" | tr -d ' \n') in
    7f454c46*3e) echo amd64 ;;
    7f454c46*b7) echo arm64 ;;
    *) fail "$1 is not a Linux binary for amd64 or arm64" ;;
  esac
}
