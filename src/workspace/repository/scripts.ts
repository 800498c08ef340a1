// Each change to the repository is one shell script. That costs one spawn, and if Goalpost is killed the script still
// runs to its end, so no lock is left and the index and the branch agree. Values arrive as arguments and files only.

const PRELUDE = `
set -ef
trap '' PIPE HUP INT
# Turns the raw diff of two trees into the index entries of the second.
entries() {
  while IFS='\t' read -r meta path; do
    set -- $meta
    printf '%s %s\\t%s\\n' "$2" "$4" "$path"
  done <<END
$1
END
}
# Changes only the entries in the diff, so whatever else is staged stays staged.
stage() {
  [ -z "$1" ] || entries "$1" | git update-index --replace --index-info
}
`;

/** Arguments: a scratch folder with the files `present`, `gone` and `message`; the parent; the flag that signs. */
export const COMMIT = `${PRELUDE}
work=$1 parent=$2 sign=$3
scratch() { GIT_INDEX_FILE="$work/index" git "$@"; }
base=\${parent:-$(git hash-object -t tree /dev/null)}
[ -z "$parent" ] || scratch read-tree "$parent"
[ ! -s "$work/gone" ] || scratch update-index -z --force-remove --stdin <"$work/gone"
[ ! -s "$work/present" ] || scratch update-index -z --add --replace --stdin <"$work/present"
tree=$(scratch write-tree --missing-ok)
diff=$(git diff-tree -r "$base" "$tree")
[ -n "$diff" ] || exit 0
commit=$(git commit-tree $sign \${parent:+-p "$parent"} "$tree" <"$work/message")
stage "$diff"
IFS= read -r subject <"$work/message"
git update-ref -m "commit: $subject" HEAD "$commit" "$parent" || {
  stage "$(git diff-tree -r "$tree" "$(git rev-parse --quiet --verify HEAD || echo "$base")")"
  exit 1
}
echo "$commit"
`;

/** Arguments: the current commit; the one to go back to, or nothing for a branch that had none. */
export const REWIND = `${PRELUDE}
from=$1 to=$2
diff=$(git diff-tree -r "$from" "\${to:-$(git hash-object -t tree /dev/null)}")
stage "$diff"
if [ -n "$to" ]; then git update-ref -m 'goalpost: rewind' HEAD "$to" "$from"; else git update-ref -d HEAD "$from"; fi
`;
