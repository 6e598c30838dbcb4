# shellcheck shell=bash
# Packages: crawl. Compiles the game's text databases and maps, as its first start does.
record -- crawl -no-gdb -dir "$PWD/data" -builddb
