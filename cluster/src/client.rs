//! kube's own client, but for its pool: that one keeps an idle connection for 90 s, and has no setting for it.

use std::time::Duration;

use hyper_timeout::TimeoutConnector;
use hyper_util::client::legacy::Builder;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::retry::RetryPolicy;
use kube::client::{Body, ConfigExt};
use kube::{Client, Config};
use tower::{BoxError, ServiceBuilder};

/// Nothing shows that an idle connection has gone silent, and a request that is given one hangs. So a connection
/// serves one burst of requests, and is gone long before a watch notices the silence and lists again.
const LONGEST_IDLE: Duration = Duration::from_secs(3);
/// With the TLS handshake, for which client-go allows as much.
const LONGEST_CONNECT: Duration = Duration::from_secs(10);
/// A connection that has brought a list goes on to serve a watch, and would keep a buffer of up to 400 kB for ever.
const LARGEST_BUFFER: usize = 16 << 10;

pub(crate) fn build(config: Config) -> kube::Result<Client> {
    if config.proxy_url.is_some() {
        // A proxy must never be passed by.
        return Client::try_from(config);
    }
    let mut connector = TimeoutConnector::new(config.rustls_https_connector()?);
    connector.set_connect_timeout(Some(LONGEST_CONNECT));
    connector.set_write_timeout(config.write_timeout);
    let pool = Builder::new(TokioExecutor::new())
        .http1_max_buf_size(LARGEST_BUFFER)
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(LONGEST_IDLE)
        .build::<_, Body>(connector);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .retry(RetryPolicy::server_retry())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(pool);
    Ok(Client::new(service, config.default_namespace))
}
