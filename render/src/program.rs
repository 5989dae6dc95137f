//! Runs `kustomize` and `helm`.

use std::collections::HashMap;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use sha2::{Digest, Sha256};
use wait_timeout::ChildExt;
use walkdir::WalkDir;

use crate::limits::{PROGRAM_BYTES, PROGRAM_TIME};

/// The two sides of a change share most builds, so what a program printed for some input may be remembered.
#[derive(Default)]
pub(crate) struct Programs(Option<Mutex<HashMap<Vec<u8>, String>>>);

impl Programs {
    pub(crate) fn remembering() -> Self {
        Self(Some(Mutex::default()))
    }

    /// As [`run`], in `scratch`, outside which the program reads nothing that can change.
    pub(crate) fn run_in(&self, scratch: &Path, command: &mut Command) -> io::Result<String> {
        let Some(printed) = &self.0 else { return run(command.current_dir(scratch)) };
        let mut digest = Sha256::new_with_prefix(format!("{:?}", command.get_args()));
        for entry in WalkDir::new(scratch).sort_by_file_name().into_iter().flatten() {
            if entry.file_type().is_file() {
                digest.update(
                    entry.path().strip_prefix(scratch).unwrap_or(scratch).as_os_str().as_encoded_bytes(),
                );
                digest.update(Sha256::digest(std::fs::read(entry.path())?));
            }
        }
        let (key, printed) =
            (digest.finalize().to_vec(), || printed.lock().unwrap_or_else(PoisonError::into_inner));
        let known = printed().get(&key).cloned();
        known.map_or_else(
            || run(command.current_dir(scratch)).inspect(|text| _ = printed().insert(key, text.clone())),
            Ok,
        )
    }
}

/// Gives what the program printed. If it fails, the error is what it complained of.
pub(crate) fn run(command: &mut Command) -> io::Result<String> {
    let program = command.get_program().display().to_string();
    let (output, complaints) = (tempfile::tempfile()?, tempfile::tempfile()?);
    // Neither program has any business with a cluster.
    command.env("KUBECONFIG", "/dev/null").env_remove("KUBERNETES_SERVICE_HOST");
    // Builds run side by side already, and each thread's stack would count against the limit on memory.
    command.env("GOMAXPROCS", "2");
    let started =
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(complaints.try_clone()?).spawn();
    let mut child = started.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), format!("{program} is not on PATH")),
        _ => io::Error::other(format!("cannot start {program}: {error}")),
    })?;
    limit_memory(&child);
    let Some(status) = child.wait_timeout(PROGRAM_TIME)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!(
            "{program} did not finish in {} seconds",
            PROGRAM_TIME.as_secs()
        )));
    };
    if status.success() {
        return contents(output);
    }
    let complaints = contents(complaints)?;
    let is_out_of_memory = |line: &str| line.starts_with("fatal error: ") && line.ends_with(" memory");
    if complaints.lines().any(is_out_of_memory) {
        let gibibytes = PROGRAM_BYTES >> 30;
        return Err(io::Error::other(format!(
            "{program} needs more than the limit of {gibibytes} GiB of memory"
        )));
    }
    let complaint = error_in(&complaints).unwrap_or_else(|| status.to_string());
    Err(io::Error::other(format!("{program}: {complaint}")))
}

#[cfg(target_os = "linux")]
fn limit_memory(child: &Child) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let limit = Rlimit { current: Some(PROGRAM_BYTES), maximum: Some(PROGRAM_BYTES) };
    // It fails if the child has ended, or has a lower limit already.
    _ = prlimit(Some(Pid::from_child(child)), Resource::Data, limit);
}

#[cfg(not(target_os = "linux"))]
fn limit_memory(_: &Child) {}

fn contents(mut file: std::fs::File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(placegate_yaml::limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    placegate_yaml::decode(bytes).map_err(io::Error::other)
}

/// One line, without the warnings before the error and the advice on flags after it.
fn error_in(complaints: &str) -> Option<String> {
    // Some builds of kubectl print a log line, with the error in quotes.
    let logged = complaints
        .split_once("\"command failed\" err=")
        .map(|(_, error)| error.trim().trim_start_matches(['"', '<']).trim_end_matches(['"', '>']));
    let marked = complaints.split_once("Error: ").or_else(|| complaints.split_once("error: "));
    let error =
        logged.or(marked.map(|(_, error)| error)).unwrap_or(complaints).split("Use --debug").next()?;
    Some(error.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|error| !error.is_empty())
}
