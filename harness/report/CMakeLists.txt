heapduel_stage(report
  SOURCES terminal.c
  LINK hd_measure)
