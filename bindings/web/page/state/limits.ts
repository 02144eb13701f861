// What a browser tab can be asked for. The command goes much further.

export const MAX_INPUT_BYTES = 32 << 20;
export const MAX_FILES = 2000;
export const MAX_OUTPUT_CELLS = 1 << 22;
/** Of a picture in the pixel editor. */
export const MAX_EDITED_SIDE = 256;
export const MAX_EDITED_TEXT_BYTES = 1 << 18;
export const MAX_LINK_LENGTH = 32_000;
export const MAX_UNDOS = 100;
export const MAX_SWATCHES = 256;
/** A picture with more colours offers one of each shade. A shade's colours agree in these bits. */
export const SHADE_BITS = 0xe0e0e0e0;
/** The results that Variants shows and downloads, as columns and rows. */
export const VARIANTS = { width: 3, height: 2 };
