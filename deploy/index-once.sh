#!/bin/sh
# Usage: index-once.sh MOUNT
# Builds COMPOSITIONALITY_INDEX, unless it is sound and was built from the same choice of corpus
# and options. MOUNT is where the host's CORPUS, if one is set, appears in the container.
set -euf

if [ -n "${CORPUS:-}" ]; then source=$1; else source=${CORPUS_NAME:-starter}; fi
choice="${CORPUS:-$source} ${INDEX_OPTIONS:-}"
record="$COMPOSITIONALITY_INDEX.built-from"

if [ "$(cat "$record" 2>/dev/null)" != "$choice" ] || ! compositionality info; then
    # INDEX_OPTIONS is unquoted because it holds several words.
    compositionality index "$source" ${INDEX_OPTIONS:-}
    printf '%s\n' "$choice" >"$record"
fi

# Fetches WordNet and the encoder and compiles the kernels once, for all the replicas.
compositionality score "red tape" >/dev/null
