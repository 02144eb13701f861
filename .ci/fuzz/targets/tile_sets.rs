#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = match bytes.trim_ascii_start().first() {
        Some(b'{') => "in.json",
        Some(b'<') => "in.xml",
        _ => "in.toml",
    };
    wavetile_fuzz::exercise("tiles", name, bytes, &["out.csv", "out.json", "out.tmx"]);
});
