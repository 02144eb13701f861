#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wavetile_fuzz::exercise("samples", "in.ldtk", bytes, &["out.ldtk", "out.csv"]);
});
