# shellcheck shell=bash
# Packages: none. The model game is built beside heapduel.
record -- "$(dirname "${heapduel:?}")/heapduel-model" table-ingest
