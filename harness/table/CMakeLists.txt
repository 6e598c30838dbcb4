heapduel_stage(table SOURCES load.c LINK hd_trace heapduel::allocators)
