heapduel_stage(profile
  SOURCES bundled.c profile.c profile_json.c profile_sizes.c rules.c subsystems.c survey.c workload.c
    calls.c families.c filter.c grouping.c matching.c names.c purpose.c read_ahead.c wrappers.c
  LINK m hd_trace hd_support)
