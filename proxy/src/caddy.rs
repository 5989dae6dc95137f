//! Caddy orders a certificate for every public name that it serves, unless it is told otherwise.
//! Copies that share storage take turns, so only those with private storage count.

mod address;
mod caddyfile;
mod data;
mod json;
mod syntax;

use self::address::Address;
use self::data::Sharing;
use super::container::Container;
use super::mounts::join;
use super::{AcmeClient, Detection, Phrase, Proxy, Undecided, base_name, phrase};
use crate::container::environment::Environment;
use crate::container::shell::Command;

/// What the official image runs.
const IMAGE_CONFIG: &str = "/etc/caddy/Caddyfile";

/// What a configuration says about certificates.
struct Automation {
    /// Where it asks for a certificate that is ordered through ACME.
    source: Phrase,
    storage: Storage,
}

enum Storage {
    Default,
    Directory(String),
    /// A module such as Redis or Consul.
    Remote,
}

pub(crate) fn detect(container: &Container<'_>, command: &Command<'_>) -> Detection {
    let is_named = is_named(container, command);
    // A sidecar that reloads Caddy mounts its configuration too.
    if !is_named
        && (!has_caddyfile(container, command) || container.siblings().any(|other| runs_caddy(&other)))
    {
        return Ok(None);
    }
    let Some(Automation { source, storage }) = automation(container, command)? else {
        return Ok(None);
    };
    let sharing = match storage {
        Storage::Remote => return Ok(None),
        Storage::Directory(directory) => data::sharing(container, &container.absolute(&directory))?,
        Storage::Default => data::default_sharing(container, command)?,
    };
    let Sharing::Private(volatile) = sharing else { return Ok(None) };
    if !is_named && container.siblings().any(|other| mounts_caddyfile(&other)) {
        return Err(Undecided("several containers mount a Caddyfile, and none is named as Caddy".into()));
    }
    Ok(Some(AcmeClient { proxy: Proxy::Caddy, source, container: container.path(), volatile }))
}

/// What the command would order.
fn automation(container: &Container<'_>, command: &Command<'_>) -> Result<Option<Automation>, Undecided> {
    match command.arguments.first().map(String::as_str) {
        Some("reverse-proxy") => from_command_line(command, &["--from", "-f", "-from"]),
        Some("file-server") => from_command_line(command, &["--domain", "-d", "-domain"]),
        Some("run" | "start") if command.arguments.iter().any(|word| word == "--resume" || word == "-r") => {
            Err(Undecided(phrase!("{} resumes a configuration that was saved", container.title())))
        }
        Some("run" | "start") => {
            let path = flag(command, &["--config", "-c", "-config"]).map_or("Caddyfile", |(_, path)| path);
            from_file(container, command, &container.absolute(path))
        }
        None if command.runs_entry_point() => from_file(container, command, IMAGE_CONFIG),
        _ => Ok(None),
    }
}

/// Whether the program's name or the image's says that this is Caddy.
fn is_named(container: &Container<'_>, command: &Command<'_>) -> bool {
    let has_image = container.image_name().contains("caddy") && !container.is_companion();
    command.program.as_deref() == Some("caddy") || has_image && command.runs_entry_point()
}

fn runs_caddy(container: &Container<'_>) -> bool {
    container.commands(&Environment::of(container)).iter().any(|command| is_named(container, command))
}

fn has_caddyfile(container: &Container<'_>, command: &Command<'_>) -> bool {
    flag(command, &["--config", "-c"]).is_some_and(|(_, path)| base_name(path) == "Caddyfile")
        || command.runs_entry_point() && !container.is_companion() && mounts_caddyfile(container)
}

fn mounts_caddyfile(container: &Container<'_>) -> bool {
    container.mount_paths().any(|path| [IMAGE_CONFIG, "/etc/caddy"].contains(&&*join("", path)))
}

/// The position and the value of a flag.
fn flag<'a>(command: &'a Command<'_>, spellings: &[&str]) -> Option<(usize, &'a str)> {
    let mut words = command.arguments.iter().enumerate();
    while let Some((position, word)) = words.next() {
        match word.split_once('=') {
            Some((name, value)) if spellings.contains(&name) => return Some((position, value)),
            None if spellings.contains(&word.as_str()) => {
                return words.next().map(|(position, value)| (position, value.as_str()));
            }
            _ => {}
        }
    }
    None
}

fn from_command_line(command: &Command<'_>, spellings: &[&str]) -> Result<Option<Automation>, Undecided> {
    let is_internal =
        |word: &String| matches!(word.as_str(), "--internal-certs" | "--internal-certs=true" | "-i");
    let parse = |(position, written)| Address::parse(written, || command.field_of(position));
    let Some(site) = flag(command, spellings).filter(|_| !command.arguments.iter().any(is_internal)) else {
        return Ok(None);
    };
    let address = parse(site)?;
    let listener = flag(command, &["--listen", "-l", "-listen"]).map(parse).transpose()?;
    if listener.is_some_and(|listener| !listener.has_tls("80")) {
        return Ok(None);
    }
    Ok((address.has_tls("80") && address::is_public(&address.host))
        .then(|| Automation { source: command.field_of(site.0), storage: Storage::Default }))
}

fn from_file(
    container: &Container<'_>,
    command: &Command<'_>,
    path: &str,
) -> Result<Option<Automation>, Undecided> {
    let file = container.read(path)?.ok_or_else(|| {
        Undecided(phrase!("the configuration file of {} comes from no ConfigMap", container.title()))
    })?;
    if command.arguments.iter().any(|word| word.starts_with("--envfile")) && file.text.contains("{$") {
        return Err(Undecided(phrase!("{} has variables, which an --envfile may set", file.source)));
    }
    match serde_json::from_str(file.text) {
        Ok(config) => json::automation(&config, &file.source),
        Err(_) if flag(command, &["--adapter", "-a"]).is_some_and(|(_, adapter)| adapter != "caddyfile") => {
            Err(Undecided(phrase!("{}: its format is neither a Caddyfile nor JSON", file.source)))
        }
        Err(_) => caddyfile::automation(&syntax::parse(container, command, path, &file)?),
    }
}
