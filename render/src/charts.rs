//! Downloads charts, and keeps them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, fs, io};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::program;

/// A chart in a chart repository or an OCI registry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Remote {
    /// The address of a chart repository. Without one, `chart` is the address of the chart itself.
    repository: Option<String>,
    chart: String,
    /// A version or a range of them.
    version: Option<String>,
    is_plain_http: bool,
}

impl Remote {
    pub(crate) fn in_repository(
        url: &str,
        chart: &str,
        version: Option<String>,
        is_plain_http: bool,
    ) -> Self {
        if url.starts_with("oci://") {
            return Self::at(format!("{}/{chart}", url.trim_end_matches('/')), version, is_plain_http);
        }
        Self { repository: Some(url.to_owned()), chart: chart.to_owned(), version, is_plain_http }
    }

    /// `address` may end in a tag or a digest.
    pub(crate) fn at(address: String, version: Option<String>, is_plain_http: bool) -> Self {
        Self { repository: None, chart: address, version, is_plain_http }
    }

    /// Whether it names the same chart tomorrow.
    fn is_fixed(&self) -> bool {
        let tag = self.chart.rsplit_once(':').map(|(_, tag)| tag.replace('_', "+"));
        let version = self.version.clone().or(tag).unwrap_or_default();
        self.chart.contains("@sha256:") || semver::Version::parse(version.trim_start_matches('v')).is_ok()
    }

    /// Any other scheme would have Helm look for a plugin.
    fn has_known_scheme(&self) -> bool {
        let is_web = |url: &str| url.starts_with("https://") || url.starts_with("http://");
        self.repository
            .as_deref()
            .map_or_else(|| is_web(&self.chart) || self.chart.starts_with("oci://"), is_web)
    }

    fn download(&self, scratch: &Path) -> io::Result<PathBuf> {
        let mut helm = helm(scratch);
        helm.args(["pull", "--untar", "--untardir=pulled"]);
        helm.args(self.repository.iter().map(|url| format!("--repo={url}")));
        helm.args(self.version.iter().map(|version| format!("--version={version}")));
        helm.args(self.is_plain_http.then_some("--plain-http"));
        program::run(helm.arg("--").arg(&self.chart))?;
        let mut folders = fs::read_dir(scratch.join("pulled"))?.flatten().map(|entry| entry.path());
        folders
            .find(|folder| folder.join("Chart.yaml").exists())
            .ok_or_else(|| io::Error::other("it is no chart"))
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.chart)?;
        self.version.iter().try_for_each(|version| write!(formatter, " {version}"))?;
        self.repository.iter().try_for_each(|url| write!(formatter, " from {url}"))
    }
}

type Pulled = Result<PathBuf, String>;

/// A chart of a fixed version is kept in the user's cache, and any other until this is dropped.
#[derive(Default)]
pub(crate) struct Charts {
    pulled: Mutex<HashMap<Remote, Arc<OnceLock<Pulled>>>>,
    scratch: Mutex<Vec<TempDir>>,
}

impl Charts {
    /// The folder of the unpacked chart. Releases of one chart share one download, or one failure.
    pub(crate) fn pull(&self, remote: &Remote) -> Pulled {
        let slot = self
            .pulled
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(remote.clone())
            .or_default()
            .clone();
        slot.get_or_init(|| self.fetch(remote).and_then(fs::canonicalize).map_err(|error| error.to_string()))
            .clone()
    }

    fn fetch(&self, remote: &Remote) -> io::Result<PathBuf> {
        if !remote.has_known_scheme() {
            return Err(io::Error::other("its address must start with https://, http:// or oci://"));
        }
        let cache = dirs::cache_dir().map(|cache| cache.join("placegate/charts"));
        // A build with no home folder, or a read-only one, still gets its charts.
        let Some(cache) = cache.filter(|cache| remote.is_fixed() && fs::create_dir_all(cache).is_ok()) else {
            let scratch = TempDir::new()?;
            let chart = remote.download(scratch.path());
            self.scratch.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
            return chart;
        };
        let kept = cache.join(hex::encode(Sha256::digest(remote.to_string())));
        if !kept.exists() {
            let scratch = TempDir::new_in(&cache)?;
            // The chart appears whole or not at all. Another run may have put it there meanwhile.
            let moved = fs::rename(remote.download(scratch.path())?, &kept);
            moved.or_else(|error| if kept.exists() { Ok(()) } else { Err(error) })?;
        }
        Ok(kept)
    }
}

/// Helm with no plugins, in an empty folder, where no name that it is given can be a file's.
pub(crate) fn helm(scratch: &Path) -> Command {
    let mut helm = Command::new("helm");
    helm.current_dir(scratch).env("HELM_PLUGINS", scratch.join("no-plugins"));
    helm
}
