heapduel_stage(advise
  SOURCES advice.c advice_json.c candidates.c combine.c sizing.c subject.c tracking.c trial.c
          worth.c zone_size.c
  LINK hd_measure)
