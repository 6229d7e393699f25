# Sourced by a leg. Enters a temporary copy of the project, installed and built by conda-forge's Node 26.
command -v micromamba >/dev/null || { echo 'Install micromamba, which fetches the other Nodes.' >&2; exit 1; }
fetch_node() { micromamba create --quiet --yes --override-channels --channel conda-forge "$@"; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work" # One test runs Node as another user.

fetch_node --prefix "$work/node" nodejs=26
mkdir "$work/bin" "$work/project"
ln -s "$work"/node/bin/{node,npm,npx} "$work/bin"
export PATH="$work/bin:$PATH"
node --version | grep '^v26\.'

git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$work/project"
cd "$work/project"
git init --quiet
npm ci --prefer-offline
