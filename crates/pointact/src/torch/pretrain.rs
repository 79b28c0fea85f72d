use anyhow::{Context, Result, ensure};
use joints::BodyEncoder;
use pointact::commands::Pretrain;
use pointact::display::Display;
use pointact::output::Output;
use serde_json::json;
use std::fs;
use training::{Pretrained, Pretraining, Progress, Score};

/// Lines of progress in a run.
const REPORTS: usize = 40;

pub fn run(Pretrain { bvh, out, steps, everyday, seed }: Pretrain, output: Output) -> Result<()> {
    let name = printable::name(&out);
    ensure!(!out.exists(), "{name} exists\n  help: name a new file");
    // Now, and not after an hour's training.
    fs::File::create_new(&out)
        .and_then(|_| fs::remove_file(&out))
        .with_context(|| format!("cannot write {name}"))?;
    let motions: Vec<_> =
        datasets::read_captures(&bvh)?.into_iter().map(|capture| capture.0).collect();
    if let Some(each) = everyday {
        let display = Display::with_bar();
        let (model, evaluation) =
            training::train_everyday(&motions, each as usize, seed, &|progress| {
                display.show(progress)
            })?;
        drop(display);
        model.save(&out)?;
        let Score { correct, total, .. } = evaluation.score();
        return output.print(
            &format!("Wrote {name}. Of {total} synthetic clips that it did not learn, {correct} are right."),
            json!({"model": out.to_string_lossy(), "correct": correct, "total": total}),
        );
    }
    let total = steps.map_or(Pretraining::default().steps, |steps| steps as usize);

    let (display, every, mut sum) = (Display::with_bar(), total.div_ceil(REPORTS), 0.0);
    display.note(&format!("Learning from {} takes", motions.len()));
    let Pretrained { weights, errors: [mean, median], held_out } =
        Pretraining { steps: total, seed }.run(&motions, |done, loss| {
            display.show(Progress::Stepped { done, total });
            sum += loss;
            if done % every == 0 {
                display.note(&format!(
                    "step {done:6}  loss {:.4}",
                    std::mem::take(&mut sum) / every as f64
                ));
            }
        })?;
    drop(display);
    BodyEncoder::save(&weights, &out)?;
    let takes = if held_out > 0 { format!("{held_out} held-out") } else { "its own".into() };
    output.print(
        &format!("Wrote {name}. On drawn frames of {takes} takes, a joint is off by {:.1} cm on average (median {:.1}).", 100.0 * mean, 100.0 * median),
        json!({"encoder": out.to_string_lossy(), "mean_error": mean, "median_error": median, "held_out": held_out}),
    )
}
