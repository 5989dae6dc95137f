//! AdmissionReviews sent straight to a gate, as the API server would send them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::client::kinds::plural;
use crate::{Manifest, net, text};

/// An AdmissionReview request.
#[derive(Clone, Debug)]
pub struct Review {
    /// The whole body, open to changes.
    pub body: Value,
}

impl Review {
    /// A person creates this object, in `default` unless it names a namespace.
    pub fn create(manifest: impl Manifest) -> Self {
        let object = manifest.to_value();
        let (api_version, kind) = (text(&object, "/apiVersion"), text(&object, "/kind"));
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        let request = json!({
            "uid": "7b0f4d0e-3c1a-4f5b-9a55-2d6c8e1f0a42",
            "kind": {"group": group, "version": version, "kind": kind},
            "resource": {"group": group, "version": version, "resource": plural(kind)},
            "name": text(&object, "/metadata/name"),
            "namespace": object["metadata"]["namespace"].as_str().unwrap_or("default"),
            "operation": "CREATE",
            "userInfo": {"username": "developer", "groups": ["system:authenticated"]},
            "object": object, "oldObject": null, "dryRun": false,
        });
        Self {
            body: json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}),
        }
    }

    /// A person replaces `old` with `new`.
    pub fn update(old: impl Manifest, new: impl Manifest) -> Self {
        let mut review = Self::create(new);
        review.body["request"]["operation"] = json!("UPDATE");
        review.body["request"]["oldObject"] = old.to_value();
        review
    }

    /// The same request from another user.
    #[must_use]
    pub fn by(mut self, user: &str, groups: &[&str]) -> Self {
        self.body["request"]["userInfo"] = json!({"username": user, "groups": groups});
        self
    }
}

/// What the gate said.
#[derive(Debug)]
pub struct Answer {
    /// Whether the object is admitted.
    pub allowed: bool,
    /// The reason for a refusal.
    pub message: String,
    /// The warnings.
    pub warnings: Vec<String>,
    /// The JSON patch's operations.
    pub patch: Vec<Value>,
    /// The object after that patch.
    pub object: Value,
}

/// A TLS client of one gate. It keeps its connections open.
#[derive(Clone)]
pub struct Reviewer {
    agent: ureq::Agent,
    url: String,
}

impl Reviewer {
    /// A client of this loopback port that trusts only the PEM certificates in `roots`.
    pub fn new(port: u16, roots: &str) -> Self {
        Self { agent: net::agent(roots), url: format!("https://127.0.0.1:{port}") }
    }

    /// Posts any bytes, and returns the HTTP status and the body.
    ///
    /// # Errors
    ///
    /// When the connection or the handshake fails.
    pub fn post(&self, path: &str, content_type: &str, body: &[u8]) -> Result<(u16, String), ureq::Error> {
        let mut response =
            self.agent.post(format!("{}{path}", self.url)).content_type(content_type).send(body)?;
        Ok((response.status().as_u16(), response.body_mut().read_to_string()?))
    }

    /// Sends a review to one route, and asserts that the answer is well formed and that its patch applies.
    #[track_caller]
    pub fn send(&self, route: &str, review: &Review) -> Answer {
        let posted = self.post(route, "application/json", review.body.to_string().as_bytes());
        let (status, body) = posted.expect("the gate answers");
        assert_eq!(status, 200, "{body}");
        let body: Value = serde_json::from_str(&body).expect("the answer is JSON");
        let (request, response) = (&review.body["request"], &body["response"]);
        assert_eq!(response["uid"], request["uid"]);

        let patch = response["patch"].as_str().map_or_else(
            || b"[]".into(),
            |encoded| BASE64_STANDARD.decode(encoded).expect("the patch is base64"),
        );
        let operations: json_patch::Patch = serde_json::from_slice(&patch).expect("a JSON patch");
        let mut object = request["object"].clone();
        json_patch::patch(&mut object, &operations).expect("the patch applies");
        Answer {
            allowed: response["allowed"] == true,
            message: text(response, "/status/message").to_owned(),
            warnings: serde_json::from_value(response["warnings"].clone()).unwrap_or_default(),
            patch: serde_json::from_slice(&patch).expect("a list of operations"),
            object,
        }
    }

    /// Sends a review to `/mutate`, then the patched object to `/validate`.
    #[track_caller]
    pub fn admit(&self, review: &Review) -> Answer {
        let mutated = self.send("/mutate", review);
        if !mutated.allowed {
            return mutated;
        }
        let mut second = review.clone();
        second.body["request"]["object"] = mutated.object;
        let validated = self.send("/validate", &second);
        Answer {
            patch: mutated.patch,
            warnings: [mutated.warnings, validated.warnings].concat(),
            ..validated
        }
    }
}
