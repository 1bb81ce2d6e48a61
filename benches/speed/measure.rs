//! Fair comparisons on a noisy machine.

use std::process::Command;

use crate::{Fallible, OXO};

/// The median of `rounds` measurements of each of two contenders, taken in turns, so that a slow
/// spell of the machine falls on both.
pub fn in_turns<T: PartialOrd + Copy>(
    rounds: usize,
    mut measure: impl FnMut(usize) -> Fallible<T>,
) -> Fallible<[T; 2]> {
    let mut samples = [Vec::new(), Vec::new()];
    for round in 0..=rounds {
        for contender in [round % 2, 1 - round % 2] {
            let sample = measure(contender)?;
            // The first round only warms caches.
            samples[contender].extend((round > 0).then_some(sample));
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(|a, b| a.partial_cmp(b).expect("measurements are numbers"));
        samples[samples.len() / 2]
    }))
}

/// A process's peak resident memory since it began or since the last call, on Linux.
pub fn take_peak_megabytes(pid: u32) -> Fallible<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    std::fs::write(format!("/proc/{pid}/clear_refs"), "5")?;
    Ok(peak.ok_or("no VmHWM")?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// `count` boards in random order, with the answers in equal shares.
pub fn boards(problem: &str, count: usize) -> Fallible<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let mut generate = Command::new(OXO);
    generate
        .args(["generate", "--problem", problem, "--count", &count.to_string(), "--out"])
        .arg(folder.path());
    if !generate.output()?.status.success() {
        return Err("oxo generate failed".into());
    }
    let mut inputs =
        std::fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    inputs.sort();
    let text = inputs.iter().map(std::fs::read_to_string).collect::<Result<String, _>>()?;
    Ok(text.lines().filter(|line| line.len() == 9).map(String::from).collect())
}
