# shellcheck shell=bash
# Packages: wesnoth-1.16-core. The AI plays itself for ten turns, three times. Runs differ by a fifth.
sides=(--side 1:Loyalists --controller 1:ai --side 2:Undead --controller 2:ai)
record -- wesnoth-1.16 --multiplayer --multiplayer-repeat 3 --scenario multiplayer_The_Freelands \
  "${sides[@]}" --turns 10 --rng-seed 1 --ignore-map-settings --exit-at-end \
  --nogui --nodelay --noaddons --nomusic --nosound
