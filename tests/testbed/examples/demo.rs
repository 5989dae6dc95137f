//! `make demo`: sends the example workloads to a real gate over TLS, and prints its answers.

use std::process::ExitCode;

use placegate_testbed::{Answer, Review, Server, documents, fleet, text};

fn main() -> ExitCode {
    let mut flags = vec![format!("--policy={}", fleet::path("policy.yaml"))];
    flags.extend(fleet::FACTS.map(|name| format!("--facts={}", fleet::path(name))));
    let server = Server::standalone(&flags.iter().map(String::as_str).collect::<Vec<_>>());
    let reviewer = server.reviewer();
    println!(
        "placegate serves https://127.0.0.1:{} with the policy and nodes of examples/fleet.",
        server.port
    );

    let mut surprises = 0;
    for (folder, admissible) in [("good", true), ("bad", false)] {
        for file in fleet::workloads(folder) {
            for object in documents(&fleet::read(&file)) {
                let answer = reviewer.admit(&Review::create(&object));
                print(&file, &answer);
                surprises += usize::from(answer.allowed != admissible);
            }
        }
    }
    drop(server);
    if surprises > 0 {
        eprintln!("\nerror: {surprises} of the examples did not get the answer that their folder names");
        return ExitCode::FAILURE;
    }
    println!("\nThe gate has stopped. A workload's pods are patched when they are made: `make playground`");
    println!("shows that on a real control plane.");
    ExitCode::SUCCESS
}

fn print(file: &str, answer: &Answer) {
    let outcome = match (answer.allowed, answer.patch.is_empty()) {
        (false, _) => "REFUSED",
        (true, false) => "patched",
        (true, true) => "admitted",
    };
    let [kind, namespace, name] =
        ["/kind", "/metadata/namespace", "/metadata/name"].map(|pointer| text(&answer.object, pointer));
    println!("\n{outcome:<9}{kind} {namespace}/{name} ({file})");
    for operation in answer.patch.iter().filter(|_| answer.allowed) {
        let value = operation.get("value").map(ToString::to_string).unwrap_or_default();
        print_wrapped(&format!("{} {} {value}", text(operation, "/op"), text(operation, "/path")));
    }
    answer.warnings.iter().map(String::as_str).chain(answer.message.lines()).for_each(print_wrapped);
}

fn print_wrapped(paragraph: &str) {
    const WIDTH: usize = 90;
    let mut line = String::new();
    for word in paragraph.split_whitespace() {
        if !line.is_empty() && line.len() + word.len() > WIDTH {
            println!("{:8}{}", "", std::mem::take(&mut line));
        }
        line.extend([" ", word]);
    }
    println!("{:8}{line}", "");
}
