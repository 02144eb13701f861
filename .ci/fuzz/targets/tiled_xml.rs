#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wavetile_fuzz::exercise("samples", "in.tmx", bytes, &["out.tmx", "out.tmj"]);
});
