heapduel_stage(trace
  SOURCES
    catalog.c id_map.c reader.c writer.c
    debug_info.c symbolize.c
    format/block_index.c format/catalog_codec.c format/chunk.c format/column.c format/decoder.c
    format/pack.c
    input.c sheet/decode.c sheet/delimiter.c sheet/sheet.c
    text/cell.c text/export.c text/import.c text/layout.c text/parse_stacks.c text/spell_stacks.c
    text/words.c
    import/android.c import/dump.c import/heaptrack.c import/modules.c
  LINK hd_support PkgConfig::DW stdc++ PkgConfig::XXHASH PkgConfig::ZSTD PkgConfig::ICU
       PkgConfig::ARCHIVE PkgConfig::ELF)
