heapduel_stage(profile
  SOURCES bundled.c profile.c profile_json.c profile_sizes.c rules.c subsystems.c survey.c workload.c
  LINK hd_trace hd_support)
