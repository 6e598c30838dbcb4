heapduel_stage(trace
  SOURCES
    catalog.c id_map.c reader.c writer.c
    debug_info.c symbolize.c
    format/catalog_codec.c format/chunk.c format/column.c format/decoder.c
  LINK hd_support PkgConfig::DW stdc++ PkgConfig::XXHASH PkgConfig::ZSTD)
