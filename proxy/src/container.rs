//! One container of a pod, and the commands that it runs.

pub(crate) mod environment;
pub(crate) mod shell;

use serde_json::Value;

use self::environment::Environment;
use self::shell::Command;
use super::{Name, Objects, Phrase, base_name, items, phrase, strings, text};

/// Words in the names of images that only go with a proxy, such as `traefik/whoami`.
const COMPANIONS: [&str; 9] =
    ["whoami", "traefikee", "auth", "dumper", "bouncer", "exporter", "operator", "mesh", "kop"];

pub(crate) struct Container<'a> {
    pub(crate) pod_spec: &'a Value,
    pub(crate) spec: &'a Value,
    /// `containers` or `initContainers`.
    pub(crate) list: &'static str,
    pub(crate) index: usize,
    pub(crate) objects: &'a dyn Objects,
}

impl<'a> Container<'a> {
    /// The containers that run for the pod's whole life.
    pub(crate) fn all(pod_spec: &'a Value, objects: &'a dyn Objects) -> impl Iterator<Item = Self> {
        ["containers", "initContainers"].into_iter().flat_map(move |list| {
            items(&pod_spec[list])
                .iter()
                .enumerate()
                .filter(move |(_, spec)| list == "containers" || spec["restartPolicy"] == "Always")
                .map(move |(index, spec)| Self { pod_spec, spec, list, index, objects })
        })
    }

    pub(crate) fn siblings(&self) -> impl Iterator<Item = Self> {
        Self::all(self.pod_spec, self.objects).filter(|other| !std::ptr::eq(other.spec, self.spec))
    }

    pub(crate) fn name(&self) -> &str {
        text(&self.spec["name"])
    }

    pub(crate) fn title(&self) -> Phrase {
        phrase!("container {}", Phrase::name(Name::Own, self.spec))
    }

    pub(crate) fn path(&self) -> Phrase {
        phrase!("{}[{}]", self.list, self.index)
    }

    /// Names a word of `command` followed by `args`.
    pub(crate) fn field_of_word(&self, index: usize) -> Phrase {
        match index.checked_sub(strings(&self.spec["command"]).count()) {
            Some(index) => phrase!("args[{}] of {}", index, self.title()),
            None => phrase!("command[{}] of {}", index, self.title()),
        }
    }

    /// The last part of the image's repository, which mirrors keep.
    pub(crate) fn image_name(&self) -> &str {
        let repository = text(&self.spec["image"]).split('@').next().unwrap_or_default();
        base_name(repository).split(':').next().unwrap_or_default()
    }

    /// The image's tag. With neither a tag nor a digest, that is `latest`.
    pub(crate) fn image_tag(&self) -> Option<&str> {
        let image = text(&self.spec["image"]);
        let (repository, digest) = image.split_once('@').unwrap_or((image, ""));
        base_name(repository).split_once(':').map(|(_, tag)| tag).or(digest.is_empty().then_some("latest"))
    }

    /// Whether the image only has a proxy's name. It can still show a resolver in its flags.
    pub(crate) fn is_companion(&self) -> bool {
        let image = text(&self.spec["image"]);
        // Caddy's ingress controller keeps its certificates in Secrets, and takes locks.
        let tells = |word| COMPANIONS.contains(&word) || word == "ingress" && image.contains("caddy");
        has_clue(image) && self.image_name().split('-').any(tells)
    }

    /// Dismisses ordinary containers without allocating: every pod in the cluster comes through here.
    pub(crate) fn mentions_a_proxy(&self) -> bool {
        let any = |list, field: &str| items(list).iter().any(|item| has_clue(text(&item[field])));
        self.spec.as_object().into_iter().flatten().any(|(field, value)| match field.as_str() {
            "name" | "image" => has_clue(text(value)) && !self.is_companion(),
            "command" | "args" => {
                strings(value).any(has_clue)
                    || strings(value).any(|word| word.contains('$')) && any(&self.spec["env"], "value")
            }
            "env" => any(value, "name"),
            "volumeMounts" => any(value, "mountPath"),
            "envFrom" => self.env_from_labels().any(has_clue),
            _ => false,
        })
    }

    /// The prefixes and ConfigMap names in `envFrom`: all that shows of it without a read.
    pub(crate) fn env_from_labels(&self) -> impl Iterator<Item = &str> {
        items(&self.spec["envFrom"])
            .iter()
            .flat_map(|source| [text(&source["prefix"]), text(&source["configMapRef"]["name"])])
    }

    /// What the container runs, with any `sh -c` script taken apart.
    pub(crate) fn commands<'e>(&self, environment: &'e Environment<'e>) -> Vec<Command<'e>> {
        let words = strings(&self.spec["command"])
            .chain(strings(&self.spec["args"]))
            .map(|word| environment.expand(word))
            .collect();
        shell::commands(words, items(&self.spec["command"]).is_empty(), environment)
    }
}

fn has_clue(text: &str) -> bool {
    let bytes = text.as_bytes();
    let starts = |at: usize, clue: &str| {
        bytes.get(at..at + clue.len()).is_some_and(|part| part.eq_ignore_ascii_case(clue.as_bytes()))
    };
    bytes.iter().enumerate().any(|(at, byte)| match byte {
        b't' | b'T' => starts(at, "traefik"),
        b'c' | b'C' => starts(at, "caddy") || starts(at, "configfile") || starts(at, "certificatesresolvers"),
        _ => false,
    })
}
