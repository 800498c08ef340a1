// Each change to the repository is one shell script. If Goalpost is killed the script still runs to its end,
// so no lock is left and the index and the branch agree. Values arrive as arguments and files only.

const PRELUDE = `
set -ef
trap '' PIPE HUP INT
empty_tree() { git hash-object -t tree /dev/null; }
# Takes the index from one tree to another. Only entries that differ between them change, so what else is staged stays.
stage() {
  git read-tree -i -m "$1" "$2" 2>/dev/null && return
  # Git refuses if one of those entries holds a third version, so they are set one by one.
  git diff-tree -r "$1" "$2" | while IFS='\t' read -r meta path; do
    set -- $meta
    printf '%s %s\\t%s\\n' "$2" "$4" "$path"
  done | git update-index --replace --index-info
}
`;

/**
 * Arguments: a scratch folder with the files `present`, `gone`, `message` and perhaps the parent's `index`; the parent;
 * its tree, if known; the flag that signs. Prints the new commit and its tree, or nothing if there is no change.
 */
export const COMMIT = `${PRELUDE}
work=$1 parent=$2 base=$3 sign=$4
scratch() { GIT_INDEX_FILE="$work/index" git "$@"; }
[ -n "$parent" ] || base=$(empty_tree)
[ -n "$base" ] || base=$(git rev-parse "$parent^{tree}")
[ -s "$work/index" ] || scratch read-tree "$base"
[ ! -s "$work/gone" ] || scratch update-index -z --force-remove --stdin <"$work/gone"
[ ! -s "$work/present" ] || scratch update-index -z --add --replace --stdin <"$work/present"
tree=$(scratch write-tree --missing-ok)
[ "$tree" != "$base" ] || exit 0
commit=$(git commit-tree $sign \${parent:+-p "$parent"} "$tree" <"$work/message")
stage "$base" "$tree"
IFS= read -r subject <"$work/message"
git update-ref -m "commit: $subject" HEAD "$commit" "$parent" || {
  stage "$tree" "$(git rev-parse --quiet --verify HEAD || echo "$base")"
  exit 1
}
echo "committed $commit $tree"
`;

/** Arguments: the current commit; the one to go back to, or nothing for a branch that had none. */
export const REWIND = `${PRELUDE}
from=$1 to=$2
stage "$from" "\${to:-$(empty_tree)}"
if [ -n "$to" ]; then git update-ref -m 'goalpost: rewind' HEAD "$to" "$from"; else git update-ref -d HEAD "$from"; fi
`;
