use axum::body::Body;
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde_json::{Value, json};

use super::*;

fn admission(loaded: bool) -> Admission {
    Admission {
        live: Arc::new(Live::new(Facts::default())),
        metrics: Arc::default(),
        home_namespace: "placegate-system".to_owned(),
        loaded: watch::channel(loaded).1,
        budget: Budget::default(),
        reader: None,
        events: None,
    }
}

fn review() -> Value {
    let pod = json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "1"}}}]}});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "1", "operation": "CREATE", "namespace": "default", "userInfo": {"username": "ada", "groups": ["dev"]},
        "object": {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "n"}, "spec": {"jobTemplate": {"spec": {"template": pod}}}},
    }})
}

async fn send(admission: &Admission, step: Step, body: Vec<u8>) -> (StatusCode, String) {
    let request = Request::post("/").header(CONTENT_TYPE, "application/json").body(Body::from(body)).unwrap();
    let response = admission.handle(Phase::Validate, Scope::AllRules, step, request).await;
    (
        response.status(),
        String::from_utf8(response.into_body().collect().await.unwrap().to_bytes().into()).unwrap(),
    )
}

const VALIDATE: Step = |gate, request| gate.validate(request);

#[tokio::test]
async fn a_panic_fails_one_request_and_is_counted() {
    let (admission, body) = (admission(true), review().to_string().into_bytes());
    let (status, text) = send(&admission, |_, _| panic!("a broken rule"), body.clone()).await;
    assert_eq!((status, admission.metrics.panics.get()), (StatusCode::INTERNAL_SERVER_ERROR, 1));
    assert!(text.contains("hit a bug"), "{text}");
    assert_eq!(send(&admission, VALIDATE, body).await.0, StatusCode::OK);
}

#[tokio::test]
async fn nothing_is_judged_before_the_policy_and_facts_are_loaded() {
    let (status, text) = send(&admission(false), VALIDATE, review().to_string().into_bytes()).await;
    assert_eq!(status, StatusCode::SERVICE_UNAVAILABLE);
    assert!(text.contains("not loaded"), "{text}");
}

#[tokio::test]
async fn large_bodies_are_shed_while_ordinary_ones_are_answered() {
    let admission = admission(true);
    let mut held = Vec::new();
    while let Ok(body) = admission.budget.read(Body::from(vec![b' '; 1 << 20])).await {
        held.push(body);
    }
    assert_eq!(send(&admission, VALIDATE, vec![b' '; 1 << 20]).await.0, StatusCode::SERVICE_UNAVAILABLE);
    assert_eq!(admission.metrics.shed.get(), 1);
    assert_eq!(send(&admission, VALIDATE, review().to_string().into_bytes()).await.0, StatusCode::OK);
}

#[tokio::test]
async fn a_mangled_review_is_answered_or_called_malformed() {
    let (admission, whole) = (admission(true), review().to_string().into_bytes());
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..3000 {
        let mut body = whole.clone();
        let (from, to) = (random.usize(..body.len()), random.usize(..body.len()));
        let piece = whole[from..whole.len().min(from + random.usize(..12))].to_vec();
        body.splice(to..body.len().min(to + random.usize(..12)), piece);
        let (status, text) = send(&admission, VALIDATE, body).await;
        assert!(matches!(status, StatusCode::OK | StatusCode::BAD_REQUEST), "{status} {text}");
    }
}
