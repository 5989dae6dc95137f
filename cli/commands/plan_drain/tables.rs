//! The forecast as text.

use std::io::{self, Write};

use crate::terminal::{counted, first_few, printable, section};
use placegate_analysis::drain::{Forecast, Outcome, PodRow, Uncertain};

pub(super) const BY_CHANCE: &str = "Up to the order of eviction and the scheduler's choices";

pub(super) fn write(out: &mut dyn Write, forecast: &Forecast) -> io::Result<()> {
    writeln!(out, "{}", printable(&headline(forecast)))?;
    let title = |pod: &PodRow| format!("{}/{}", pod.namespace, pod.name);
    let pods = forecast.pods.iter().map(|pod| {
        let (outcome, to) = (pod.outcome.as_str().to_owned(), pod.to.clone().unwrap_or("-".to_owned()));
        [title(pod), pod.workload.clone(), outcome, pod.from.clone(), to, pod.reason.clone()]
    });
    section(out, "Pods", ["POD", "WORKLOAD", "OUTCOME", "FROM", "TO", "REASON"], pods)?;
    section(out, BY_CHANCE, ["WORKLOAD", "OUTCOME"], forecast.uncertain.iter().map(by_chance))?;

    let volumes = forecast.volumes.iter().map(|volume| {
        let what = format!("no other node can reach PersistentVolume {}", volume.name);
        [format!("claim {}/{}", volume.namespace, volume.claim), what]
    });
    let of_pods = forecast.pods.iter().filter(|pod| !pod.data.is_empty());
    let of_pods = of_pods.map(|pod| [format!("pod {}", title(pod)), pod.data.join("; ")]);
    section(out, "Data that does not move", ["OF", "DATA"], volumes.chain(of_pods))
}

pub(super) fn by_chance(Uncertain { namespace, workload, least, most }: &Uncertain) -> [String; 2] {
    [format!("{namespace}/{workload}"), format!("from {least} to {} may not move", counted(*most, "pod"))]
}

/// `Draining a, b affects 5 pods: 1 blocked, 4 would move. The drain would not finish.`
fn headline(forecast: &Forecast) -> String {
    let nodes = first_few(&Vec::from_iter(&forecast.nodes));
    let Some(gravest) = forecast.pods.first() else { return format!("Draining {nodes} evicts no pod.") };
    let counts = forecast.pods.chunk_by(|a, b| a.outcome == b.outcome).map(|alike| match alike[0].outcome {
        Outcome::Moves => format!("{} would move", alike.len()),
        Outcome::NoRoom => format!("{} with no room", alike.len()),
        other => format!("{} {}", alike.len(), other.as_str()),
    });
    let hangs = if gravest.outcome == Outcome::Blocked { " The drain would not finish." } else { "" };
    let (pods, counts) = (counted(forecast.pods.len(), "pod"), counts.collect::<Vec<_>>().join(", "));
    format!("Draining {nodes} affects {pods}: {counts}.{hangs}")
}
