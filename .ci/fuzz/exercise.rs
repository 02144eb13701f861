//! What every fuzz target does with its bytes. A refusal is fine. A panic, a hang, a large
//! allocation and an output that does not read back as legal are findings.

use std::path::PathBuf;

use wavetile::{Assets, Job};

macro_rules! samples {
    ($($folder:literal / $name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../samples/", $folder, "/", $name)).as_slice())),*]
    };
}

/// The files that the first inputs refer to.
const COMPANIONS: [(&str, &[u8]); 6] = samples![
    "maps" / "meadow.tsx",
    "maps" / "meadow-tiles.png",
    "maps" / "castle-mockup.png",
    "maps" / "dungeon.txt",
    "ldtk" / "crypt-tiles.png",
    "." / "rooms.png"
];

/// The companions, and these files.
pub fn assets(files: &[(PathBuf, Vec<u8>)]) -> Assets {
    let companions = COMPANIONS.map(|(name, bytes)| (PathBuf::from(name), bytes.to_vec()));
    Assets::memory(companions.into_iter().chain(files.iter().cloned()))
}

/// Gives the file `name` to a small job as `key`, writes each of `outputs`, and checks those.
pub fn exercise(key: &str, name: &str, bytes: &[u8], outputs: &[&str]) {
    let mut rules = Job::new();
    rules.set(key, name).expect("the key takes a path");
    if key == "samples" {
        rules.set("n", "1").expect("1 is a pattern size");
    }
    let mut job = rules.clone();
    job.set("size", "3x2").and_then(|job| job.set("timeout", "1")).expect("these are valid");
    let input = (PathBuf::from(name), bytes.to_vec());
    let Ok(prepared) = job.prepare(&assets(std::slice::from_ref(&input))) else { return };
    let Ok(result) = prepared.generate(1) else { return };
    let _ = result.pixels();
    for output in outputs {
        let Ok(mut files) = result.encode(output) else { continue };
        files.push(input.clone());
        match rules.check(&assets(&files), output) {
            Ok(verdict) => assert!(verdict.is_legal(), "{output} reads back as illegal"),
            Err(refusal) => panic!("{output} does not read back: {refusal}"),
        }
    }
}
