#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["in.txt", "in.csv", "in.json"] {
        wavetile_fuzz::exercise("samples", name, bytes, &["out.csv", "out.json"]);
    }
});
