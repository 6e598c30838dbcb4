# shellcheck shell=bash
# Waits until a command succeeds, and gives up after about a minute.
eventually() {
  for _ in {1..6000}; do
    "$@" && return
    sleep 0.01
  done
  exit 99
}

await() {
  eventually test -e "$1"
}
