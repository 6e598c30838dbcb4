# shellcheck shell=bash
# Packages: crawl. Generates a whole dungeon for a new character, then saves and quits.
crawl=(crawl -no-gdb -dir "$PWD/data")
isolated "${crawl[@]}" -builddb # so that the recording does not compile the databases
cat >options <<'OPTIONS'
weapon = flail
pregen_dungeon = full
show_more = false
restart_after_save = false
restart_after_game = false
{
local SAVE_AND_QUIT = "\019"
function ready() crawl.sendkeys(SAVE_AND_QUIT) end
}
OPTIONS
record -- "${crawl[@]}" -rc "$PWD/options" -seed 1 -species Human -background Fighter -name hero
