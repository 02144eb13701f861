#![no_main]

use wavetile::Job;
use wavetile_fuzz::assets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.trim_ascii_start().starts_with(b"{") { "job.json" } else { "job.toml" };
    let load = |bytes: &[u8]| Job::load(&assets(&[(name.into(), bytes.to_vec())]), name);
    let Ok(mut job) = load(bytes) else { return };
    if let Ok(saved) = job.to_file(&assets(&[]), name) {
        load(saved.as_bytes()).expect("a saved job loads");
    }
    job.set("size", "6x5").and_then(|job| job.set("timeout", "0.2")).expect("these are valid");
    if let Ok(prepared) = job.prepare(&assets(&[])) {
        let _ = prepared.generate(1);
    }
});
