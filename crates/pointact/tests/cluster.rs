//! Two MPI processes on one machine.
#![cfg(feature = "mpi")]

mod common;

use common::{Scratch, TRAIN, signal, start_until};
use std::process::Command;
use tch::Tensor;

fn two_ranks(scratch: &Scratch, line: &str) -> Command {
    let launcher = [
        "mpirun",
        "--allow-run-as-root",
        "--oversubscribe",
        "--mca",
        "btl",
        "self,vader",
        "-n",
        "2",
    ];
    scratch.command_under(&launcher, &format!("{line} --device cpu --threads 1"))
}

fn succeeds(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn two_ranks_take_the_step_of_the_same_two_shards_in_one_process() {
    let scratch = Scratch::with_data();
    let printed = succeeds(two_ranks(&scratch, &format!("{TRAIN} --epochs 1 --out two --json")));
    assert_eq!(printed.parse::<serde_json::Value>().unwrap()["total"], 10);
    scratch.json(&format!(
        "{TRAIN} --epochs 1 --out one --device cpu --threads 1 --set training.accumulate=2"
    ));

    // After one step, Adam's running mean is a tenth of the gradient.
    let [one, two] = ["one", "two"].map(|run| {
        let mut tensors =
            Tensor::read_safetensors(scratch.path(run).join("checkpoint.safetensors")).unwrap();
        tensors.retain(|(name, _)| name.starts_with("adamw.mean."));
        tensors.sort_by(|a, b| a.0.cmp(&b.0));
        Tensor::cat(&tensors.iter().map(|(_, mean)| mean.view(-1)).collect::<Vec<_>>(), 0)
    });
    assert!(one.abs().max().double_value(&[]) > 1e-3 && one.allclose(&two, 0.0, 1e-7, false));
}

#[test]
fn a_dead_rank_ends_the_job_and_it_resumes_to_the_same_weights() {
    let scratch = Scratch::with_data();
    let train = |out: &str| {
        format!("{TRAIN} --epochs 60 --set training.batch=4 --out {out} --resume --json")
    };
    let mut launcher = start_until(two_ranks(&scratch, &train("run")), "epoch   2");
    let ranks =
        Command::new("pgrep").args(["-P", &launcher.id().to_string()]).output().unwrap().stdout;
    signal("KILL", String::from_utf8(ranks).unwrap().lines().last().unwrap().parse().unwrap());
    assert!(!launcher.wait().unwrap().success());

    // Both ranks resume from the first one's weights, so this holds only if the second's were equal.
    let result = succeeds(two_ranks(&scratch, &train("run")));
    assert_eq!(result, succeeds(two_ranks(&scratch, &train("unbroken"))));
    assert!(scratch.read("run/model.safetensors") == scratch.read("unbroken/model.safetensors"));
    assert_eq!(
        result.parse::<serde_json::Value>().unwrap(),
        scratch.json("eval run --data data --threads 1 --device cpu")
    );
}
