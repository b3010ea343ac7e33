#!/bin/sh
# Usage: index-once.sh MOUNT [--again | --replace]
# Builds COMPOSITIONALITY_INDEX, unless it is sound and was built from the same choice of corpus
# and options. --again builds it in any case, and --replace even if documents are then lost.
# MOUNT is where the host's CORPUS, if one is set, appears in the container.
set -euf

case "${2:-}" in
"" | --again) consent= ;;
--replace) consent=--replace ;;
*)
    echo "Unknown option $2: use --again or --replace, or put options in INDEX_OPTIONS." >&2
    exit 2
    ;;
esac

if [ -z "${CORPUS:-}" ]; then
    source=${CORPUS_NAME:-starter}
elif [ -f "$1" ]; then
    # A file's name tells its format, and the mount has lost that name.
    folder="$COMPOSITIONALITY_INDEX.source"
    source="$folder/${CORPUS##*[/\\]}"
    mkdir -p "$folder"
    ln -sf "$1" "$source"
else
    source=$1
fi
choice="${CORPUS:-$source} ${INDEX_OPTIONS:-}"
record="$COMPOSITIONALITY_INDEX.built-from"

if [ -n "${2:-}" ] || [ "$(cat "$record" 2>/dev/null)" != "$choice" ] || ! compositionality info; then
    # INDEX_OPTIONS is unquoted because it holds several words.
    compositionality index "$source" ${INDEX_OPTIONS:-} $consent
    printf '%s\n' "$choice" >"$record"
fi

# Fetches WordNet and the models and compiles the kernels once, for all the replicas.
compositionality score "red tape" >/dev/null
