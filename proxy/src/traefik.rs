//! Traefik takes its static configuration from one source: a file, else flags, else the environment.

mod settings;

use self::settings::Settings;
use super::container::Container;
use super::mounts::{File, join};
use super::{AcmeClient, Detection, Phrase, Proxy, Undecided, base_name, first_found, items, phrase, text};
use crate::container::environment::{Entry, Variable};
use crate::container::shell::Command;

const ENV_PREFIX: &str = "TRAEFIK_";

pub(crate) fn detect(container: &Container<'_>, command: &Command<'_>) -> Detection {
    let is_companion = container.is_companion();
    let has_image = container.image_name().contains("traefik") && !is_companion;
    let is_traefik = matches!(command.program.as_deref(), Some("traefik" | "traefik-hub"))
        || has_image && command.runs_entry_point();
    let exits =
        command.arguments.first().is_some_and(|word| matches!(word.as_str(), "healthcheck" | "version"));
    if exits {
        return Ok(None);
    }
    let flags = Settings::from_flags(&command.arguments);
    let is_anonymous = command.runs_entry_point() && !is_companion && has_traces(container);
    if is_traefik || is_anonymous || flags.resolver().is_some() {
        return Process { container, command, flags, is_traefik }.client();
    }
    if has_image && command.runs_script_file() {
        return Err(Undecided(phrase!("{} starts Traefik from a script", container.title())));
    }
    if is_companion || flags.value(&["configfile"]).is_none() {
        return Ok(None);
    }
    // Other programs have this flag too, so only a resolver in the file says anything.
    Ok(Process { container, command, flags, is_traefik }.client().unwrap_or_default())
}

/// Whether a container with a private image's name is set up as Traefik is.
fn has_traces(container: &Container<'_>) -> bool {
    let is_static_file = |path: &str| {
        base_name(path).strip_prefix("traefik.").is_some_and(|kind| matches!(kind, "toml" | "yaml" | "yml"))
    };
    let is_setting = |entry: &serde_json::Value| text(&entry["name"]).starts_with(ENV_PREFIX);
    container.name() == "traefik"
        || container.mount_paths().any(|path| join("", path) == "/etc/traefik" || is_static_file(path))
        || items(&container.spec["env"]).iter().any(is_setting)
        || container.env_from_labels().any(|label| label.to_ascii_lowercase().contains("traefik"))
}

struct Process<'a> {
    container: &'a Container<'a>,
    command: &'a Command<'a>,
    flags: Settings,
    /// The image or the program says so. Without that, version 1's bare `acme` could be any program's.
    is_traefik: bool,
}

impl Process<'_> {
    fn client(&self) -> Detection {
        let in_flags = |position| self.command.field_of(position);
        // Version 1 lets flags add to the file.
        if self.has_version_1_resolver(&self.flags)? {
            return self.client_in(&self.flags, in_flags);
        }
        if let Some(file) = self.static_file()? {
            let settings = Settings::from_file(file.text)
                .ok_or_else(|| Undecided(phrase!("{} is not valid YAML or TOML", &file.source)))?;
            return self.client_in(&settings, |_| file.source);
        }
        if let Some(client) = self.client_in(&self.flags, in_flags)? {
            return Ok(Some(client));
        }
        if let Some((_, position)) = self.named_file().filter(|(path, _)| !self.container.is_mounted(path)) {
            return Err(Undecided(phrase!("{} names a file that is on no volume", in_flags(position))));
        }
        if let Some(position) = self.command.arguments.iter().position(|word| word.starts_with('$')) {
            return Err(Undecided(phrase!("{} depends on a value that is not known", in_flags(position))));
        }
        if self.flags.is_empty() { self.client_in_environment() } else { Ok(None) }
    }

    /// The path, and the position of its flag.
    fn named_file(&self) -> Option<(String, usize)> {
        let named =
            |flag| Some((self.container.absolute(self.flags.value(&[flag])?), self.flags.position(flag)?));
        named("configfile").or_else(|| named("c").filter(|_| self.is_traefik))
    }

    fn static_file(&self) -> Result<Option<File<'_>>, Undecided> {
        let home = join(self.command.directory_variable("HOME").unwrap_or("/root"), ".config");
        let directories = [
            Some("/etc/traefik"),
            self.command.directory_variable("XDG_CONFIG_HOME"),
            Some(&home),
            Some("."),
        ];
        let defaults = directories.into_iter().flatten().flat_map(|directory| {
            ["toml", "yaml", "yml"]
                .map(|kind| self.container.absolute(&format!("{directory}/traefik.{kind}")))
        });
        if let Some(file) =
            self.named_file().map(|(path, _)| self.container.read(&path)).transpose()?.flatten()
        {
            return Ok(Some(file));
        }
        first_found(defaults.map(|path| self.container.read(&path)))
    }

    fn client_in_environment(&self) -> Detection {
        let (mut entries, hidden) = self.command.environment.entries(ENV_PREFIX);
        // Their names are a part of an argument.
        let source = phrase!("a variable that the command line of {} sets", self.container.title());
        let assigned = self.command.assigned.keys();
        entries.extend(assigned.map(|name| Entry { name: name.clone(), source: source.clone() }));
        let mut settings = Settings::default();
        for (position, entry) in entries.iter().enumerate() {
            let Some(path) = settings::path_of_variable(&entry.name) else { continue };
            let value =
                match path.last().filter(|key| *key == "storage").map(|_| self.command.variable(&entry.name))
                {
                    Some(Variable::Set(value)) => value,
                    _ => format!("${}", entry.name),
                };
            settings.push(path, value, position);
        }
        match self.client_in(&settings, |position| entries[position].source.clone())? {
            None => hidden.map_or(Ok(None), Err),
            client => Ok(client),
        }
    }

    /// Later versions ignore a top-level `acme` section, which an upgrade often leaves behind.
    fn has_version_1_resolver(&self, settings: &Settings) -> Result<bool, Undecided> {
        if !self.is_traefik || settings.resolver().is_some() || !settings.has_version_1_resolver() {
            return Ok(false);
        }
        // An image of another name has versions of its own.
        let tag = self.container.image_tag().filter(|_| self.container.image_name().ends_with("traefik"));
        match tag.and_then(|tag| tag.trim_start_matches('v').split(['.', '-']).next()) {
            Some("1" | "maroilles") => Ok(true),
            Some("2" | "3" | "4" | "latest") => Ok(false),
            _ => Err(Undecided(phrase!(
                "only Traefik 1 reads a top-level acme section, and the image of {} shows no version",
                self.container.title()
            ))),
        }
    }

    fn client_in(&self, settings: &Settings, source: impl FnOnce(usize) -> Phrase) -> Detection {
        let (position, storage) = match settings.resolver() {
            Some((name, position)) => {
                (position, settings.value(&["certificatesresolvers", name, "acme", "storage"]))
            }
            None if self.has_version_1_resolver(settings)? => {
                (settings.position("acme").unwrap_or_default(), settings.value(&["acme", "storage"]))
            }
            None => return Ok(None),
        };
        Ok(Some(AcmeClient {
            proxy: Proxy::Traefik,
            source: source(position),
            container: self.container.path(),
            volatile: self.container.volatile(&self.container.absolute(storage.unwrap_or("acme.json"))),
        }))
    }
}
