add_library(slowed_malloc MODULE slowed_malloc.c)
heapduel_target(slowed_malloc UNSANITIZED)
