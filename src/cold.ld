/* Linux maps code in large runs, so one helper in use keeps all its neighbours in memory. These
   libraries are gathered at the end instead. A name that is missing or stale only costs memory. */
SECTIONS {
  .text.cold : {
    /* Run in a child process only. */
    *(.text.*lopdf* .text.*brotli* .text.*fast_image_resize* .text.*libjpeg_turbo_rs* .text.*zune_*
      .text.*image_webp* .text.*tiff* .text.*weezl* .text._ZN5image* .text.*image..*)
    /* Drawing. */
    *(.text.*cosmic_text* .text.*harfrust* .text.*skrifa* .text.*read_fonts* .text.*swash*
      .text.*zeno* .text.*yazi* .text.*tiny_skia* .text.*unicode_bidi* .text.*png*)
    /* MCP. */
    *(.text.*rmcp* .text.*serde_path_to_error*)
    /* Voice channels. */
    *(.text.*songbird* .text.*symphonia* .text.*openmls* .text.*davey*)
    /* Backtraces. */
    *(.text.*addr2line* .text.*gimli* .text.*rustc_demangle*)
  }
} INSERT AFTER .text;
