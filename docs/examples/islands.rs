//! Learns a coastline once, then prints three seas: `cargo run --example islands`.

use wavetile::{Constraint, Error, Grid, Learning, Model, Options, Size};

const SAMPLE: [&str; 10] = [
    "~~~~~~~~~~~~~~",
    "~~~~....~~~~~~",
    "~~~..##...~~~~",
    "~~..#####..~~~",
    "~~.#######.~~~",
    "~~.#######.~~~",
    "~~..###....~~~",
    "~~~.....~~~~~~",
    "~~~~~~~~~~~~~~",
    "~~~~~~~~~~~~~~",
];

fn main() -> Result<(), Error> {
    let cells = SAMPLE.concat().chars().map(u32::from).collect();
    let sample = Grid::new(Size::new(SAMPLE[0].len(), SAMPLE.len()), cells)?;
    let model = Model::learn(&[sample], &Learning::new(3))?;

    let mut options = Options::new(Size::new(72, 20));
    options.constraints.push(Constraint::Border(vec!['~'.into()]));
    for seed in 1..=3 {
        options.seed = seed;
        let output = model.generate(&options)?;
        for y in 0..output.size().height {
            println!(
                "{}",
                output.row(y, 0).into_iter().filter_map(char::from_u32).collect::<String>()
            );
        }
        println!();
    }
    Ok(())
}
