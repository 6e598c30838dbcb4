heapduel_stage(profile
  SOURCES bundled.c profile.c rules.c subsystems.c survey.c workload.c
  LINK hd_trace hd_support)
