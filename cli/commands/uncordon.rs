//! `placegate uncordon`

use placegate_analysis::fleet::cordon_of;
use placegate_k8s::controller_reference;
use placegate_model::objects::STEERED_ANNOTATION;
use serde_json::{Value, json};

use super::cordon::node_writer::NodeWriter;
use crate::connection::Connection;
use crate::exit::Exit;
use crate::options::open_fleet;
use crate::terminal::{self, counted, printable};

const TERMS: &str =
    "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

/// Let new workloads onto a node again, and list any Pending pods that must be deleted to get there
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The node
    node: String,
    #[command(flatten)]
    connection: Connection,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let fleet = open_fleet(args.connection.live()?, None)?.with_members();
    let was_cordoned = cordon_of(&fleet.node(&args.node)?).is_some();
    if was_cordoned {
        NodeWriter::connect(&args.connection)?.set_cordon(&args.node, None)?;
    }
    let unbound =
        fleet.members.iter().filter(|member| member.object.identity.kind == "Pod" && member.node.is_none());
    let waiting: Vec<_> = unbound
        .filter(|pod| avoids(&pod.object.to_value(), &args.node))
        .map(|pod| &pod.object.identity)
        .collect();
    terminal::print(|out| {
        writeln!(
            out,
            "{} {}.",
            printable(&args.node),
            if was_cordoned { "is uncordoned" } else { "was not cordoned" }
        )?;
        if !waiting.is_empty() {
            writeln!(
                out,
                "A pod's affinity cannot be changed, so delete the {} still kept off it:",
                counted(waiting.len(), "Pending pod")
            )?;
        }
        waiting
            .iter()
            .try_for_each(|pod| writeln!(out, "  {}/{}", printable(&pod.namespace), printable(&pod.name)))
    })?;
    Ok(Exit::Passed)
}

/// A cordon that had no label kept pods off the node's name. The gate replaces those that it has marked.
fn avoids(pod: &Value, node: &str) -> bool {
    let is_replaced =
        pod["metadata"]["annotations"][STEERED_ANNOTATION].is_string() && controller_reference(pod).is_some();
    let term = json!({"key": "metadata.name", "operator": "NotIn", "values": [node]});
    let mut terms = pod.pointer(TERMS).and_then(Value::as_array).into_iter().flatten();
    pod["spec"]["nodeName"].is_null()
        && !is_replaced
        && terms.any(|one| one["matchFields"].as_array().is_some_and(|fields| fields.contains(&term)))
}
