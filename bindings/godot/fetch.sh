#!/usr/bin/env bash
# Unpacks Godot 4 into build/tools/godot. Only Debian's unstable suite has it, so it gets that suite's libraries beside
# it, and nothing is installed over the system.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

prefix=$root/build/tools/godot
have apt-get || die "Put Godot 4 on the PATH, as godot."
# shellcheck disable=SC2016
find_mirror() { apt-get indextargets --format '$(REPO_URI)' "Origin: Debian" "Label: Debian" | sed -n 1p; }
[[ -n $(find_mirror) ]] || as_root apt-get -qq update >&2 || true
mirror=$(find_mirror)
[[ -n $mirror ]] || die "apt knows no mirror of Debian. Put Godot 4 on the PATH, as godot."

mkdir -p "$prefix"/{bin,root}
work=$(mktemp -d "$prefix/.fetching-XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial cache/archives/partial no-parts
touch status
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources.list
own_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/no-parts" \
    -o Dir::State::Lists="$work/lists" -o Dir::State::Status="$work/status" -o Dir::Cache="$work/cache" \
    -o APT::Sandbox::User="$(id -un)" "$@" >/dev/null
}

say "Fetching Godot from Debian unstable"
own_apt update || die "Could not read the packages of Debian unstable. Put Godot 4 on the PATH, as godot."
own_apt install --download-only --no-install-recommends godot || die "Could not fetch the package godot."
for package in cache/archives/*.deb; do dpkg-deb -x "$package" "$prefix/root"; done

cat >"$prefix/bin/godot" <<'WRAPPER'
#!/usr/bin/env bash
tree=$(dirname "$(realpath "$0")")/../root
libraries=$tree/usr/lib/$(uname -m)-linux-gnu
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$tree/usr/bin/godot" "$@"
WRAPPER
chmod +x "$prefix/bin/godot"
