//! Caddy's data directory, which holds its certificates and the locks by which copies take turns.

use crate::container::Container;
use crate::container::environment::Variable;
use crate::container::shell::Command;
use crate::mounts::join;
use crate::{Undecided, Volatile, phrase};

/// The official image sets `XDG_DATA_HOME` to `/data`.
const IMAGE_DIRECTORY: &str = "/data/caddy";

pub(super) enum Sharing {
    Shared,
    Private(Option<Volatile>),
}

pub(super) fn sharing(container: &Container<'_>, directory: &str) -> Result<Sharing, Undecided> {
    if directory.contains(['$', '{']) {
        return Err(Undecided(phrase!(
            "Caddy's storage in {} depends on a value that is not known",
            container.title()
        )));
    }
    if container.is_shared(directory)? {
        return Ok(Sharing::Shared);
    }
    Ok(Sharing::Private(container.volatile(directory)))
}

/// With no `storage` option the directory follows from the environment, part of which the image sets.
pub(super) fn default_sharing(
    container: &Container<'_>,
    command: &Command<'_>,
) -> Result<Sharing, Undecided> {
    let has_image_directory = match command.variable("XDG_DATA_HOME") {
        Variable::Set(home) if !home.is_empty() => {
            return sharing(container, &join(&container.absolute(&home), "caddy"));
        }
        Variable::Unset => container.image_name() == "caddy",
        Variable::Hidden | Variable::Set(_) => false,
    };
    // An image with plugins is nearly always built on the official one, and then has its volume there.
    let is_built_on_it = container.image_name().contains("caddy") && container.is_mounted(IMAGE_DIRECTORY);
    let usual = sharing(container, IMAGE_DIRECTORY)?;
    if has_image_directory || is_built_on_it && matches!(usual, Sharing::Shared) {
        return Ok(usual);
    }
    let lasting: Vec<_> = container.lasting_mounts().collect();
    let shared = lasting.iter().find(|path| container.is_shared(path) != Ok(false));
    if let Some(place) = shared.and_then(|path| container.place(path)) {
        return Err(Undecided(phrase!(
            "Caddy's data may or may not be on the shared volume at {}; set XDG_DATA_HOME in the container's env",
            place.mount_path
        )));
    }
    Ok(if lasting.is_empty() { usual } else { Sharing::Private(None) })
}
