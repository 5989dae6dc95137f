//! One `placegate serve` process.

use std::ops::{Deref, DerefMut};
use std::path::Path;

use crate::command::isolated;
use crate::{Process, Reviewer, Scratch, free_port, net, placegate_binary};

/// A running `placegate serve`. It dereferences to its [`Process`], for the log and for signals.
pub struct Server {
    process: Process,
    /// The loopback port of `/mutate` and `/validate`.
    pub port: u16,
    /// The loopback port of `/healthz`, `/readyz` and `/metrics`.
    pub ops_port: u16,
    cert_dir: Option<String>,
    _scratch: Scratch,
}

impl Server {
    /// A ready gate with no cluster. Unless `flags` has `--cert-dir DIR`, it gets a temporary one.
    pub fn standalone(flags: &[&str]) -> Self {
        Self::standalone_from(&placegate_binary(), flags)
    }

    /// Like [`standalone`](Self::standalone), from another build of the binary.
    pub fn standalone_from(binary: &Path, flags: &[&str]) -> Self {
        let scratch = Scratch::default();
        let temporary = scratch.path("certs");
        let certificates: &[&str] =
            if flags.contains(&"--cert-dir") { &[] } else { &["--cert-dir", &temporary] };
        let mut server = Self::spawn_in(scratch, binary, &[certificates, flags].concat());
        server.wait_until_ready();
        server
    }

    /// Starts `BINARY serve` on free ports, and does not wait for it.
    pub fn spawn(binary: &Path, flags: &[&str]) -> Self {
        Self::spawn_in(Scratch::default(), binary, flags)
    }

    fn spawn_in(scratch: Scratch, binary: &Path, flags: &[&str]) -> Self {
        let (port, ops_port) = (free_port(), free_port());
        let mut command = isolated(binary);
        command.args(["serve", &format!("--listen=127.0.0.1:{port}")]);
        command.arg(format!("--ops-listen=127.0.0.1:{ops_port}")).args(flags);
        let process = Process::spawn(&mut command, scratch.path("placegate.log"));
        let cert_dir = flags.iter().skip_while(|flag| **flag != "--cert-dir").nth(1).map(ToString::to_string);
        Self { process, port, ops_port, cert_dir, _scratch: scratch }
    }

    /// Waits for `/readyz`.
    #[track_caller]
    pub fn wait_until_ready(&mut self) {
        let port = self.ops_port;
        self.process.wait_until("the gate is ready", || net::get(port, "/readyz").is_some());
    }

    /// The body of `/healthz`, `/readyz` or `/metrics`, if it answers with success.
    pub fn ops(&self, path: &str) -> Option<String> {
        net::get(self.ops_port, path)
    }

    /// The sum of the series of a metric that have all these labels; 0 when there is none.
    pub fn metric(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        let metrics = self.ops("/metrics").expect("the gate serves /metrics");
        metrics
            .lines()
            .filter(|line| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(['{', ' '])))
            .filter(|line| labels.iter().all(|(label, value)| line.contains(&format!("{label}=\"{value}\""))))
            .filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok())
            .sum()
    }

    /// The folder given as `--cert-dir`.
    pub fn cert_dir(&self) -> &Path {
        Path::new(self.cert_dir.as_deref().expect("the gate was started with --cert-dir"))
    }

    /// A TLS client that trusts only the CA now in [`cert_dir`](Self::cert_dir).
    pub fn reviewer(&self) -> Reviewer {
        let authority = std::fs::read_to_string(self.cert_dir().join("ca.crt")).expect("ca.crt is readable");
        Reviewer::new(self.port, &authority)
    }
}

impl Deref for Server {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Server {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}
