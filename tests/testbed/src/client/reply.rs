//! The API server's answer to one request, and assertions on it.

use serde_json::{Value, json};
use ureq::Body;
use ureq::http::Response;

use crate::text;

/// An answer from the API server.
#[derive(Debug)]
#[must_use = "a request can fail: call ok, refused or warned"]
pub struct Reply {
    /// The HTTP status, or 0 when no answer came.
    pub status: u16,
    /// The object as stored, or a `Status`.
    pub body: Value,
    /// The text of each `Warning` header.
    pub warnings: Vec<String>,
}

impl Reply {
    pub(super) fn read(response: Result<Response<Body>, ureq::Error>) -> Self {
        let complete = response.and_then(|mut response| {
            let bytes = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
            let body = serde_json::from_slice(&bytes)
                .unwrap_or_else(|_| json!({"message": String::from_utf8_lossy(&bytes)}));
            let headers = response.headers().get_all("warning").iter();
            let warnings =
                headers.map(|header| warning(&String::from_utf8_lossy(header.as_bytes()))).collect();
            Ok(Self { status: response.status().as_u16(), body, warnings })
        });
        complete.unwrap_or_else(|error| Self {
            status: 0,
            body: json!({"message": error.to_string()}),
            warnings: Vec::new(),
        })
    }

    /// Whether the status is 2xx.
    pub fn succeeded(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Why the request failed.
    pub fn message(&self) -> &str {
        text(&self.body, "/message")
    }

    /// Asserts success, and returns the object.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.succeeded(), "the request failed with status {}: {}", self.status, self.message());
        self.body
    }

    /// Asserts success without any warning, and returns the object.
    #[track_caller]
    pub fn clean(self) -> Value {
        assert!(self.warnings.is_empty(), "unexpected warnings: {:?}", self.warnings);
        self.ok()
    }

    /// Asserts that a webhook refused the request with this code, and returns the message.
    #[track_caller]
    pub fn refused(self, code: &str) -> String {
        let message = self.message();
        assert!(!self.succeeded(), "expected {code}, but it was admitted with warnings {:?}", self.warnings);
        assert!(
            message.contains("denied the request") && message.contains(code),
            "expected {code}: {message}"
        );
        message.to_owned()
    }

    /// Asserts success with a warning of this code, and returns that warning.
    #[track_caller]
    pub fn warned(self, code: &str) -> String {
        let found = self.warnings.iter().find(|warning| warning.contains(code)).cloned();
        assert!(self.succeeded(), "expected {code}, but got status {}: {}", self.status, self.message());
        assert!(found.is_some(), "expected {code} among {:?}", self.warnings);
        found.unwrap_or_default()
    }
}

/// The header is `299 - "text"`, quoted closely enough to JSON.
fn warning(header: &str) -> String {
    serde_json::from_str(header.trim_start_matches("299 - ")).unwrap_or_else(|_| header.to_owned())
}
