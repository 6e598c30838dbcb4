# shellcheck shell=bash
# Packages: freeciv-server. Loads the rules, then seven hard AIs play 80 turns.
cat >match.serv <<'SCRIPT'
set mapseed 1
set gameseed 1
set minplayers 0
set aifill 7
set endturn 80
set timeout -1
set autosaves ""
hard
start
SCRIPT
record -- freeciv-server --read match.serv --exit-on-end --saves "$PWD" --Announce none
