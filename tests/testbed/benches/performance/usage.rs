//! What a process has used, from Linux's `/proc`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, fs};

/// The most memory that the process has had resident, in MiB, while it lives.
pub(crate) fn peak_mib(pid: u32) -> Option<f64> {
    status_mib(pid, "VmHWM:")
}

/// The part of its memory that is pages of its own binary.
pub(crate) fn binary_mib(pid: u32) -> Option<f64> {
    status_mib(pid, "RssFile:")
}

fn status_mib(pid: u32, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(value.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

/// User and system time so far. `/proc` counts hundredths of a second.
pub(crate) fn cpu_seconds(pid: u32) -> f64 {
    seconds(pid, 11)
}

/// The same for all the children that this process has waited for.
fn cpu_seconds_of_children() -> f64 {
    seconds(std::process::id(), 13)
}

fn seconds(pid: u32, field: usize) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).expect("the process runs");
    let after_name = stat.rsplit(") ").next().unwrap_or_default();
    after_name.split(' ').skip(field).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>()
        / 100.0
}

/// The milliseconds of a process's CPU that `work` causes. It is repeated until the clock's ticks matter little.
pub(crate) fn cpu_ms_each(pid: u32, mut work: impl FnMut()) -> f64 {
    work();
    let (before, mut count) = (cpu_seconds(pid), 0_u32);
    while cpu_seconds(pid) - before < 0.4 {
        work();
        count += 1;
    }
    (cpu_seconds(pid) - before) * 1e3 / f64::from(count)
}

/// Measures the first and the second of two things in turns, which spreads the machine's changing load over both.
pub(crate) fn median_of_turns(mut measure: impl FnMut(usize) -> f64) -> [f64; 2] {
    let turns = [(); 3].map(|()| [measure(0), measure(1)]);
    [0, 1].map(|arm| {
        let mut figures = turns.map(|turn| turn[arm]);
        figures.sort_by(f64::total_cmp);
        figures[1]
    })
}

/// What one run of a program took.
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_mib: f64,
}

impl Cost {
    /// Of three runs, the one with the middle CPU time.
    pub(crate) fn median(command: &mut Command) -> Self {
        let mut runs = [(); 3].map(|()| Self::of(command));
        runs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
        let [_, median, _] = runs;
        median
    }

    /// The peak is the last that was read while the process lived, at most a few milliseconds before its end.
    pub(crate) fn of(command: &mut Command) -> Self {
        let (start, cpu_before) = (Instant::now(), cpu_seconds_of_children());
        let mut child =
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts");
        let mut peak = 0.0;
        while let Some(so_far) = peak_mib(child.id()) {
            peak = so_far;
            std::thread::sleep(Duration::from_millis(2));
        }
        let status = child.wait().expect("the program ends");
        assert!(matches!(status.code(), Some(0 | 1)), "{command:?} ended with {status}");
        Self {
            seconds: start.elapsed().as_secs_f64(),
            cpu_seconds: cpu_seconds_of_children() - cpu_before,
            peak_mib: peak,
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{:.2} s of CPU in {:.2} s, {:.0} MiB",
            self.cpu_seconds, self.seconds, self.peak_mib
        )
    }
}
