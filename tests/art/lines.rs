//! Courses cross the whole output, and a seam that does not tile is neither copied nor passed over.

use image::imageops::{crop_imm, rotate90};

use super::{joints, wall};
use crate::runner::Folder;

#[test]
fn courses_cross_the_output_and_wrap_whether_even_or_not_and_either_way_up() {
    for (courses, is_turned) in
        [(&[12][..], false), (&[10, 15, 12, 18], false), (&[10, 15, 12], true)]
    {
        let (folder, sample) = (Folder::new(), wall(96, 91, courses));
        folder.save("wall.png", &if is_turned { rotate90(&sample) } else { sample });
        folder.run("generate wall.png -s 200 --periodic --seed 1 -o out.png");
        let output = folder.image("out.png");
        let joints = joints(&if is_turned { rotate90(&output) } else { output });
        let next = joints.iter().skip(1).copied().chain([joints[0] + 200]);
        let gaps = Vec::from_iter(
            joints.iter().zip(next).map(|(row, next)| next - row).filter(|&gap| gap > 1),
        );
        assert!(gaps.iter().all(|gap| (8..=19).contains(gap)), "{courses:?}: {gaps:?}");
    }
}

#[test]
fn a_crop_is_not_taken_to_tile_and_check_sees_its_seam() {
    let folder = Folder::new();
    folder.save("crop.png", &crop_imm(&wall(120, 120, &[12]), 7, 5, 90, 85).to_image());
    let report = folder.report(0, "check crop.png --against crop.png --periodic");
    assert!(!report["rules"].as_str().unwrap().contains("--periodic-input=xy"), "{report}");
    assert!(
        report["visible_seams"].as_array().unwrap().contains(&"top and bottom".into()),
        "{report}"
    );
    folder.run("generate crop.png --periodic --seed 1 -o out.png");
    assert_eq!(folder.image("out.png").dimensions(), (180, 170));
    let report = folder.report(0, "check out.png --against crop.png --periodic");
    assert_eq!(report["visible_seams"], serde_json::json!([]));
}

#[test]
fn a_screenshot_at_an_uneven_zoom_is_named() {
    let (folder, sample) = (Folder::new(), wall(32, 32, &[8]));
    folder.save("shot.png", &image::imageops::resize(&sample, 141, 141, image::imageops::Nearest));
    folder.says(0, "generate shot.png -s 16 -o out.png", &["uneven zoom of about 4.4"]);
}
