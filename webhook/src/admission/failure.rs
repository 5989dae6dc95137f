//! Why a request got no AdmissionReview. The registration's failure policy then decides.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Malformed(String),
    #[error("the content type must be application/json")]
    NotJson,
    #[error("{0}")]
    TooLarge(String),
    #[error("the body did not arrive in time")]
    TooSlow,
    #[error("placegate is overloaded; try again")]
    Overloaded,
    #[error("placegate has not loaded its policy and facts yet; try again")]
    NotReady,
    #[error("placegate hit a bug while it judged this object; its log has the details")]
    Bug,
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let text = format!("{self}\n");
        let status = match self {
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::Bug => StatusCode::INTERNAL_SERVER_ERROR,
            // The API server's client tries again when it is told a time.
            Self::Overloaded | Self::NotReady => {
                return (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "1")], text).into_response();
            }
        };
        (status, text).into_response()
    }
}
