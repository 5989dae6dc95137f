//! Child processes and folders that never outlive this process.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::TempDir;

use crate::eventually;

/// Runs a shell command if this process dies without dropping the value.
///
/// Destructors do not run for statics, nor after Ctrl-C or SIGKILL, but the kernel always closes the
/// pipe that this shell reads.
struct Undertaker(Child);

impl Undertaker {
    fn new(script: &str, argument: impl AsRef<std::ffi::OsStr>) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("read -r _; {script}"), "sh"]).arg(argument);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        Self(shell.spawn().expect("sh starts"))
    }
}

impl Drop for Undertaker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A temporary folder, readable by its owner alone.
pub struct Scratch {
    folder: TempDir,
    _undertaker: Undertaker,
}

impl Default for Scratch {
    fn default() -> Self {
        use std::os::unix::fs::PermissionsExt;
        let mut builder = tempfile::Builder::new();
        builder.prefix("placegate-testbed-").permissions(fs::Permissions::from_mode(0o700));
        let folder = builder.tempdir().expect("a temporary folder");
        // The pause lets the processes that write here die first.
        Self { _undertaker: Undertaker::new(r#"sleep 0.3; rm -rf "$1""#, folder.path()), folder }
    }
}

impl Scratch {
    /// The path of `name` in this folder, as text for a command line.
    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Writes a file and returns its path.
    pub fn write(&self, name: &str, contents: &str) -> String {
        let path = self.path(name);
        fs::write(&path, contents).unwrap_or_else(|error| panic!("cannot write {path}: {error}"));
        path
    }
}

/// A long-running child whose output goes to a file. Dropping it kills it.
pub struct Process {
    child: Child,
    log: PathBuf,
    undertaker: Option<Undertaker>,
}

impl Process {
    /// Starts `command`, appending its output to `log`.
    pub fn spawn(command: &mut Command, log: impl AsRef<Path>) -> Self {
        let log = log.as_ref().to_owned();
        let open = || File::options().create(true).append(true).open(&log).expect("the log opens");
        command.stdin(Stdio::null()).stdout(open()).stderr(open()).process_group(0);
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {}: {error}", command.get_program().display()));
        Self { undertaker: Some(Undertaker::new(r#"kill -KILL "$1""#, child.id().to_string())), child, log }
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Everything that it has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    /// Sends a signal by name, such as `TERM` or `HUP`.
    pub fn signal(&self, name: &str) {
        assert!(self.undertaker.is_some(), "the process has already exited");
        let status = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status();
        assert!(status.is_ok_and(|status| status.success()), "cannot send SIG{name}");
    }

    /// Waits for it to exit by itself.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        eventually("the process exits", || self.exited())
    }

    /// Polls until `ready`, and fails at once if the process exits first.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut ready: impl FnMut() -> bool) {
        eventually(what, || {
            assert_eq!(self.exited(), None, "exited while waiting until {what}");
            ready().then_some(())
        });
    }

    /// Ends it at once.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        self.undertaker = None;
        let _ = self.child.wait();
    }

    fn exited(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().ok()??;
        // The id is free for reuse from here on.
        self.undertaker = None;
        Some(status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            eprintln!("--- end of {}", self.log.file_name().unwrap_or_default().display());
            for line in log.lines().skip(log.lines().count().saturating_sub(15)) {
                eprintln!("{line:.400}");
            }
        }
    }
}
