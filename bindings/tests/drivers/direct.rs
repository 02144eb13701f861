//! `direct JOB COUNT` makes a job's cells for COUNT seeds with no binding, as a yardstick.

use wavetile::{Assets, Job};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, job, count] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a job as JSON, and a count".into());
    };
    let prepared = Job::new().update(job)?.prepare(&Assets::disk())?;
    for index in 0..count.parse()? {
        std::hint::black_box(prepared.generate(prepared.seed() + index)?);
    }
    Ok(())
}
