//! `placegate plan-drain --each KEY`

use std::io::{self, Write};

use placegate_analysis::drain::{Drain, Forecasts};
use placegate_analysis::fleet::Fleet;

use super::Args;
use super::tables::{BY_CHANCE, by_chance};
use crate::exit::Exit;
use crate::options::TextOrJson;
use crate::terminal::{self, counted, listed, printable, section};

pub(super) fn run(fleet: &Fleet, args: &Args, key: &str) -> anyhow::Result<Exit> {
    let forecasts = Forecasts::of(fleet, key, args.namespace.as_deref())?;
    match args.output {
        TextOrJson::Text => terminal::print(|out| write(out, &forecasts))?,
        TextOrJson::Json => terminal::print_json(&forecasts)?,
    }
    Ok(if forecasts.losses.iter().all(Drain::is_free) { Exit::Passed } else { Exit::Refused })
}

fn write(out: &mut dyn Write, Forecasts { key, losses: drains, .. }: &Forecasts) -> io::Result<()> {
    let free = drains.iter().filter(|drain| drain.is_free()).count();
    writeln!(
        out,
        "Every pod would move for {free} of {} of {}.",
        counted(drains.len(), "value"),
        printable(key)
    )?;
    let rows = drains.iter().map(|Drain { domain: value, nodes, loss, .. }| {
        [
            (*value).to_owned(),
            nodes.len().to_string(),
            listed(&loss.down),
            listed(&loss.no_room),
            listed(loss.stranded.union(&loss.lost)),
            listed(&loss.blocked),
            loss.moves.len().to_string(),
        ]
    });
    section(
        out,
        "Drains",
        ["VALUE", "NODES", "GOES DOWN", "NO ROOM", "STRANDED OR LOST", "BLOCKED", "MOVES"],
        rows,
    )?;
    let uncertain = drains.iter().flat_map(|drain| {
        drain
            .uncertain
            .iter()
            .map(by_chance)
            .map(|[workload, outcome]| [drain.domain.to_owned(), workload, outcome])
    });
    section(out, BY_CHANCE, ["VALUE", "WORKLOAD", "OUTCOME"], uncertain)
}
