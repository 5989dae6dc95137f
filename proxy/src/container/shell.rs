//! Takes a container's command line apart into simple commands, looking into `sh -c` scripts.

mod script;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::script::Script;
use crate::container::environment::{Environment, Variable};
use crate::{Phrase, base_name};

const SHELLS: [&str; 5] = ["sh", "bash", "ash", "dash", "zsh"];
/// Words that stand before the program that really runs.
const PREFIXES: [&str; 15] = [
    "exec",
    "env",
    "export",
    "nohup",
    "tini",
    "dumb-init",
    "catatonit",
    "busybox",
    "if",
    "then",
    "else",
    "while",
    "do",
    "{",
    "--",
];
/// These take a user's name, and then the program.
const USER_SWITCHES: [&str; 2] = ["su-exec", "gosu"];
/// Programs that may have a proxy's flags or files as arguments, but never start one.
const UTILITIES: [&str; 24] = [
    "echo", "printf", "cat", "grep", "sed", "awk", "touch", "chmod", "chown", "mkdir", "cp", "mv", "rm",
    "ln", "ls", "sleep", "tail", "set", "cd", "test", "[", "envsubst", "kubectl", "helm",
];
/// No start-up script is longer, and each command costs a search for a proxy.
const MAX_COMMANDS: usize = 64;

/// Where a run of words stands among those of the container's `command` and `args`.
#[derive(Clone, Copy)]
enum Origin {
    StartingAt(usize),
    InScriptAt(usize),
}

impl Origin {
    fn skip(self, count: usize) -> Self {
        match self {
            Self::StartingAt(index) => Self::StartingAt(index + count),
            Self::InScriptAt(_) => self,
        }
    }

    fn index(self) -> usize {
        let (Self::StartingAt(index) | Self::InScriptAt(index)) = self;
        index
    }
}

pub(crate) struct Command<'a> {
    /// The program's file name; `None` stands for the image's entry point.
    pub(crate) program: Option<String>,
    pub(crate) arguments: Vec<String>,
    origin: Origin,
    /// What the script has assigned so far.
    pub(crate) assigned: Rc<BTreeMap<String, String>>,
    pub(crate) environment: &'a Environment<'a>,
}

impl Command<'_> {
    /// The field in which an argument is written.
    pub(crate) fn field_of(&self, argument: usize) -> Phrase {
        self.environment.container.field_of_word(self.origin.skip(argument).index())
    }

    pub(crate) fn variable(&self, name: &str) -> Variable {
        self.assigned.get(name).cloned().map_or_else(|| self.environment.get(name), Variable::Set)
    }

    /// A variable that moves a default directory. It is not worth a read to look for one.
    pub(crate) fn directory_variable(&self, name: &str) -> Option<&str> {
        self.assigned.get(name).map(String::as_str).or_else(|| self.environment.literal(name))
    }

    /// Whether the image's own program runs, directly or through a wrapper script.
    pub(crate) fn runs_entry_point(&self) -> bool {
        self.program.as_deref().is_none_or(|program| program.contains("entrypoint"))
    }

    /// Whether a script runs whose text is not in the pod's spec.
    pub(crate) fn runs_script_file(&self) -> bool {
        self.program.as_deref().is_some_and(|program| {
            SHELLS.contains(&program) || program.rsplit_once('.').is_some_and(|(_, kind)| kind == "sh")
        })
    }
}

/// `to_entry_point` says that `words` are only `args`.
pub(crate) fn commands<'a>(
    words: Vec<String>,
    to_entry_point: bool,
    environment: &'a Environment<'a>,
) -> Vec<Command<'a>> {
    let mut reader = Reader { environment, assigned: Rc::default(), commands: Vec::new() };
    // The proxies' entry points run a first word that is not a flag or a subcommand as a program.
    let names_program = words.first().map(|word| base_name(word)).is_some_and(|word| {
        [&SHELLS[..], &PREFIXES, &UTILITIES, &["traefik", "caddy"]].iter().any(|list| list.contains(&word))
    });
    if to_entry_point && !names_program {
        reader.push(None, words, Origin::StartingAt(0));
    } else {
        reader.read(&words, Origin::StartingAt(0), 0);
    }
    reader.commands
}

struct Reader<'a> {
    environment: &'a Environment<'a>,
    assigned: Rc<BTreeMap<String, String>>,
    commands: Vec<Command<'a>>,
}

impl Reader<'_> {
    fn read(&mut self, words: &[String], origin: Origin, depth: usize) {
        let Some((program, arguments)) = self.skip_prefixes(words).split_first() else { return };
        let program = base_name(program);
        let origin_of = |tail: usize| origin.skip(words.len() - tail);
        let inline = arguments.iter().position(|word| is_script_option(word));
        match inline.and_then(|at| arguments.get(at + 1..)?.split_first()) {
            Some((script, positional)) if SHELLS.contains(&program) && depth < 4 => {
                let origin = Origin::InScriptAt(origin_of(positional.len() + 1).index());
                self.read_script(Script::new(script, positional), origin, depth + 1);
            }
            _ if UTILITIES.contains(&program) => {}
            _ => self.push(Some(program.to_owned()), arguments.to_vec(), origin_of(arguments.len())),
        }
    }

    fn read_script(&mut self, mut script: Script<'_>, origin: Origin, depth: usize) {
        while self.commands.len() < MAX_COMMANDS {
            let Some(words) = script.next_command(&self.assigned, self.environment) else { break };
            self.read(&words, origin, depth);
        }
    }

    fn skip_prefixes<'w>(&mut self, mut words: &'w [String]) -> &'w [String] {
        while let Some((word, rest)) = words.split_first() {
            let program = base_name(word);
            if let Some((name, value)) = word.split_once('=').filter(|(name, _)| script::is_name(name)) {
                Rc::make_mut(&mut self.assigned).insert(name.to_owned(), value.to_owned());
                words = rest;
            } else if USER_SWITCHES.contains(&program) {
                words = rest.get(1..).unwrap_or_default();
            } else if PREFIXES.contains(&program) || word.starts_with('-') && word.len() == 2 {
                words = rest;
            } else {
                break;
            }
        }
        words
    }

    fn push(&mut self, program: Option<String>, arguments: Vec<String>, origin: Origin) {
        let assigned = Rc::clone(&self.assigned);
        self.commands.push(Command { program, arguments, origin, assigned, environment: self.environment });
    }
}

/// `-c`, alone or among other short options as in `-euc`.
fn is_script_option(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|letters| letters.contains('c') && letters.chars().all(char::is_alphabetic))
}
