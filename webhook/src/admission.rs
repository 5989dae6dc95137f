//! The routes that the API server calls.

mod allowance;
mod body;
mod decide;
mod failure;
mod journal;
mod lanes;
mod notices;
mod parsing;
mod reader;
mod review;
mod rights;
mod shared_reads;
#[cfg(test)]
mod tests;
mod warnings;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use jiff::Timestamp;
use placegate_policy::{Facts, FieldError, Gate, Kind, Operation, Policy, Scope, User, Verdict};
use tokio::sync::watch;

pub(crate) use body::Bodies;
use failure::Failure;
pub(crate) use lanes::Lanes;
pub(crate) use parsing::Parsing;
use reader::Asker;
pub(crate) use reader::Reader;

use crate::events::Events;
use crate::live::Live;
use crate::metrics::Metrics;
use crate::registration::PROBE_ANSWER;

/// A request that comes just before the first lists are in waits for them, but not past the API server's patience.
const LONGEST_WAIT_FOR_START: Duration = Duration::from_secs(1);
/// The time that the API server allows a review, if it does not say.
const USUAL_TIMEOUT: Duration = Duration::from_secs(3);
/// What is left of that time when reads are given up.
const TIME_TO_ANSWER: Duration = Duration::from_millis(600);

/// What the routes share.
pub(crate) struct Admission {
    pub(crate) live: Arc<Live>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) home_namespace: String,
    pub(crate) loaded: watch::Receiver<bool>,
    pub(crate) bodies: Bodies,
    pub(crate) parsing: Parsing,
    pub(crate) lanes: Lanes,
    /// Absent with no cluster, as is `events`.
    pub(crate) reader: Option<Reader>,
    pub(crate) events: Option<Arc<Events>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Mutate,
    Validate,
}

/// One admission step of the engine.
type Step = fn(&Gate, &placegate_policy::Request) -> Result<Verdict, FieldError>;

pub(crate) fn router(admission: Admission) -> Router {
    let route = |phase, scope, step: Step| {
        post(move |State(admission): State<Arc<Admission>>, request| async move {
            admission.handle(phase, scope, step, request).await
        })
    };
    let validate: Step = |gate, request| gate.validate(request);
    Router::new()
        .route("/mutate", route(Phase::Mutate, Scope::AllRules, mutate))
        .route("/mutate/acme", route(Phase::Mutate, Scope::AcmeOnly, mutate))
        .route("/validate", route(Phase::Validate, Scope::AllRules, validate))
        .route("/validate/acme", route(Phase::Validate, Scope::AcmeOnly, validate))
        .route("/probe", post(answer_probe))
        .with_state(Arc::new(admission))
}

/// Refuses the dry run with which a replica finds out that the API server can reach the gate.
async fn answer_probe(
    State(admission): State<Arc<Admission>>,
    request: Request,
) -> Result<Response, Failure> {
    let body = admission.bodies.read(request.into_body()).await?;
    let (_room, review) =
        admission.parsing.parse(&body, &admission.lanes).await.map_err(Failure::Malformed)?;
    let answer = review.refuse(PROBE_ANSWER).map_err(|_| Failure::Bug)?;
    Ok(([(CONTENT_TYPE, "application/json")], answer).into_response())
}

/// The API server checks ranges between the two steps, and its message on `replicas: -1` beats a failed call.
fn mutate(gate: &Gate, request: &placegate_policy::Request) -> Result<Verdict, FieldError> {
    if is_only_call(request)
        && let Ok(checked) = gate.check(request)
    {
        return Ok(checked.verdict);
    }
    gate.mutate(request)
        .or_else(|fault| if fault.is_out_of_range { Ok(Verdict::default()) } else { Err(fault) })
}

/// The pods of Kubernetes' own controllers skip validation, so the mutating call judges them too.
fn is_only_call(request: &placegate_policy::Request) -> bool {
    request.user.is_some_and(User::is_kubernetes_controller)
        && matches!(request.operation, Operation::Create)
        && Kind::built_in("", request.object["kind"].as_str().unwrap_or_default()) == Some(Kind::Pod)
}

/// The API server sends its timeout in whole seconds, as `?timeout=3s`.
fn time_for_reads(request: &Request) -> Duration {
    let mut parameters = request.uri().query().unwrap_or_default().split('&');
    let seconds =
        parameters.find_map(|pair| pair.strip_prefix("timeout=")?.strip_suffix('s')?.parse::<u8>().ok());
    seconds
        .map_or(USUAL_TIMEOUT, |seconds| Duration::from_secs(seconds.into()))
        .saturating_sub(TIME_TO_ANSWER)
}

impl Admission {
    async fn handle(&self, phase: Phase, scope: Scope, step: Step, request: Request) -> Response {
        let started = Instant::now();
        let answered = self.answer(phase, scope, step, request).await;
        let phase = if phase == Phase::Mutate { "mutate" } else { "validate" };
        let outcome = answered.as_ref().map_or("error", |(outcome, _)| outcome);
        self.metrics.reviews.get_or_create(&[("phase", phase), ("outcome", outcome)]).inc();
        self.metrics.duration.get_or_create(&[("phase", phase)]).observe(started.elapsed().as_secs_f64());
        match answered {
            Ok((_, body)) => ([(CONTENT_TYPE, "application/json")], body).into_response(),
            Err(failure) => {
                match failure {
                    Failure::Bug => drop(self.metrics.panics.inc()),
                    Failure::Overloaded => drop(self.metrics.shed.inc()),
                    _ => {}
                }
                failure.into_response()
            }
        }
    }

    /// The outcome for the metrics, and the body of the answer.
    async fn answer(
        &self,
        phase: Phase,
        scope: Scope,
        step: Step,
        request: Request,
    ) -> Result<(&'static str, Vec<u8>), Failure> {
        let since = tokio::time::Instant::now();
        let deadline = since + time_for_reads(&request);
        let content_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_json = content_type
            .and_then(|value| value.split(';').next())
            .is_some_and(|media| media.trim().eq_ignore_ascii_case("application/json"));
        let body = self.bodies.read(request.into_body()).await?;
        if !is_json {
            return Err(Failure::NotJson);
        }
        self.wait_until_loaded().await?;
        let (_room, review) = self.parsing.parse(&body, &self.lanes).await.map_err(Failure::Malformed)?;
        let request = review.request(scope, Timestamp::now());
        let asker = Asker { tenant: review.namespace(), since, deadline };
        let (policy, doubt) = self.policy(asker).await;
        let mut verdict = match &request {
            Some(request) => {
                let judge = |facts: &Facts| {
                    step(&Gate { policy: &policy, facts, home_namespace: &self.home_namespace }, request)
                };
                decide::decide(self.reader.as_ref(), &self.lanes, asker, &self.live.facts.load_full(), judge)
                    .await?
            }
            None => Verdict::default(),
        };
        if let Some(cause) = doubt {
            verdict.doubt_the_policy(&cause);
        }
        if review.is_tried_ahead_of_its_workload() {
            verdict.admit_for_a_trial();
        }
        let is_last_call = phase == Phase::Validate || request.as_ref().is_some_and(is_only_call);
        journal::record(&self.metrics, is_last_call, &review, &verdict);
        if let Some(events) = self.events.as_ref().filter(|_| is_last_call) {
            notices::of(policy.kinds(), &review, &verdict).for_each(|notice| events.offer(notice));
        }
        Ok((journal::outcome(&verdict), review.answer(&verdict).map_err(|_| Failure::Bug)?))
    }

    /// The policy to judge by, and why it may be out of date if it may.
    async fn policy(&self, asker: Asker<'_>) -> (Arc<Policy>, Option<String>) {
        let stored = match self.reader.as_ref().filter(|_| self.live.policy_is_stale.load(Relaxed)) {
            Some(reader) => reader.policy(asker).await,
            None => Ok(None),
        };
        match stored {
            Ok(Some(stored)) => (Arc::new(stored), None),
            other => (self.live.policy.load_full(), other.err()),
        }
    }

    async fn wait_until_loaded(&self) -> Result<(), Failure> {
        if *self.loaded.borrow() {
            return Ok(());
        }
        let mut loaded = self.loaded.clone();
        let waited = tokio::time::timeout(LONGEST_WAIT_FOR_START, loaded.wait_for(|loaded| *loaded)).await;
        if matches!(waited, Ok(Ok(_))) { Ok(()) } else { Err(Failure::NotReady) }
    }
}
