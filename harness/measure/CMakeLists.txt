heapduel_stage(measure
  SOURCES cache.c contender.c duel.c duel_json.c gbench.cpp laps.c library.c machine.c race.c results.c statistics.c
          layout_json.c layout_plan.c
  LINK hd_replay benchmark::benchmark PkgConfig::ELF)
