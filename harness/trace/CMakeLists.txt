heapduel_stage(trace
  SOURCES
    catalog.c id_map.c reader.c writer.c
    format/catalog_codec.c format/chunk.c format/column.c format/decoder.c
  LINK hd_support PkgConfig::XXHASH PkgConfig::ZSTD)
