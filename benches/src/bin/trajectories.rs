//! Records a crowd that weaves along a corridor, and prints the seconds that writing took.
//!
//! ```text
//! trajectories OUT.{sqlite,txt,csv} PEOPLE FRAMES
//! ```

use std::error::Error;
use std::time::Instant;

use evac_files::output::Output;
use evac_files::trajectory::{Sample, Writer};
use evac_files::wkt;

const FPS: f64 = 25.0;
/// The corridor lies at survey coordinates, where rounding does the most harm.
const ORIGIN: [f64; 2] = [395_000.0, 5_268_000.0];
const FLOOR: &str =
    "POLYGON ((395000 5268000, 395100 5268000, 395100 5268006, 395000 5268006, 395000 5268000),
    (395040 5268004.5, 395041 5268004.5, 395041 5268005.5, 395040 5268005.5, 395040 5268004.5))";

/// Everyone brushes the south wall at 1 mm now and then.
fn sample(id: u32, time: f64) -> Sample {
    let scatter = |step: f64| (f64::from(id) * step).fract();
    let speed = 0.8 + 0.7 * scatter(0.754_877_666);
    let (sine, cosine) = (0.3 * time + f64::from(id)).sin_cos();
    let along = (0.5 + 19.0 * scatter(0.618_033_989) + speed * time).min(99.999);
    Sample {
        id,
        position: [ORIGIN[0] + along, ORIGIN[1] + 2.001 + 2.0 * sine],
        velocity: [speed, 0.6 * cosine],
        pressure: 0.0,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, people, frames] = &arguments[..] else {
        return Err("usage: trajectories OUT PEOPLE FRAMES".into());
    };
    let people: u32 = people.parse()?;
    let crowd = |frame: u32| {
        (1..=people)
            .map(|id| sample(id, f64::from(frame) / FPS))
            .collect()
    };
    let frames: Vec<Vec<Sample>> = (0..frames.parse()?).map(crowd).collect();

    let start = Instant::now();
    let mut writer = Writer::create(Output::create(path, &[])?, &wkt::parse_area(FLOOR)?, FPS)?;
    (0..)
        .zip(&frames)
        .try_for_each(|(frame, samples)| writer.write_frame(frame, samples))?;
    writer.finish()?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
