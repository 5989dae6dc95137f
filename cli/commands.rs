//! The subcommands, one module each.

mod completions;

/// The exit status. A later variant outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// Everything was admitted, or the command did its work.
    Passed = 0,
    /// Something was refused, or a test or diagnosis failed.
    Refused = 1,
    /// The command could not run, or could not read an input.
    Failed = 2,
}

/// Each command's help text is the documentation of its arguments.
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Completions(args) => completions::run(&args),
        }
    }
}
