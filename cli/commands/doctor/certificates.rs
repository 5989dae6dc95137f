//! The CA, the serving certificate, and the registrations' trust in them.

use jiff::Timestamp;
use placegate_certs::{CA_NOTICE, Error, Source, Stage, Survey, survey};
use placegate_cluster::configuration::MUTATING_KIND;

use super::check::Check;
use super::location::{NAME, SECRET};
use super::{Checks, Installation};
use crate::terminal::first_few;

const CERT_MANAGER_SECRET: &str = "placegate-cert-manager-tls";

pub(super) async fn check(installation: &Installation<'_>) -> Checks {
    let registration = installation.cluster.get(MUTATING_KIND, "", NAME).await?.unwrap_or_default();
    let external = registration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"].is_string();
    let home = installation.namespace;
    let (name, repair) = if external {
        (
            CERT_MANAGER_SECRET,
            format!("cert-manager writes this: see `kubectl -n {home} describe certificate {NAME}`."),
        )
    } else {
        (SECRET, format!("A running gate writes this: see `kubectl -n {home} logs deployment/{NAME}`."))
    };
    let client = installation.cluster.client();
    let source = Source::Secret { client: client.clone(), namespace: home.to_owned(), name: name.to_owned() };
    Ok(match survey(&source, external, (&client, NAME)).await {
        Ok(Some(survey)) => judge(&survey, external, &repair),
        Ok(None) => vec![Check::failed(format!("{source} is missing or empty"), repair)],
        Err(Error::Leaf { damage, .. }) => vec![Check::failed(format!("in {source}, {damage}"), repair)],
        Err(Error::Authority { damage, command, .. }) => vec![Check::failed(
            format!("in {source}, {damage}"),
            format!("Restore ca.crt and ca.key from a backup, or run `{command}`."),
        )],
        Err(error) => return Err(error.into()),
    })
}

fn judge(survey: &Survey, external: bool, repair: &str) -> Vec<Check> {
    let day = |end: Timestamp| end.strftime("%F").to_string();
    let mut checks =
        vec![Check::ok(format!("the serving certificate lasts until {}", day(survey.expiry.leaf)))];
    checks.extend(survey.expiry.ca.map(|end| {
        if Timestamp::now().duration_until(end) > CA_NOTICE {
            Check::ok(format!("the CA lasts until {}", day(end)))
        } else {
            let remedy = if external { "Renew it at its issuer." } else { "Run `placegate rotate-ca`." };
            Check::warning(format!("the CA ends within a year, on {}", day(end)), remedy)
        }
    }));
    if survey.stage != Stage::Stable {
        checks.push(Check::warning(
            "a CA rotation is under way",
            "Wait, or follow it with `placegate rotate-ca`.",
        ));
    }
    if !survey.untrusting.is_empty() {
        let webhooks = first_few(&survey.untrusting);
        checks.push(Check::failed(
            format!("caBundle does not vouch for that certificate in {webhooks}"),
            repair,
        ));
    }
    checks
}
