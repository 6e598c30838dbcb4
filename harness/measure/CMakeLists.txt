heapduel_stage(measure
  SOURCES contender.c duel.c duel_json.c gbench.cpp laps.c machine.c race.c results.c statistics.c
  LINK hd_replay benchmark::benchmark)
