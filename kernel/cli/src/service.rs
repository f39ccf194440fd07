//! What the commands that keep running share.

use std::{net::SocketAddr, sync::Arc};

use anyhow::{Context as _, Result};
use kernel_http::{
    connections,
    probes::{self, Condition},
};
use kernel_kafka::health::Health;
use opentelemetry_otlp::{Protocol, SpanExporter, WithExportConfig};
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};
use tokio_util::sync::CancellationToken;

use crate::name::name;

/// Loopback, so that nothing is exposed by accident.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";

/// Cancelled by SIGTERM or Ctrl-C.
pub fn stop_signal() -> Result<CancellationToken> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let stop = CancellationToken::new();
    let cancel = stop.clone();
    tokio::spawn(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        tracing::info!("stopping");
        cancel.cancel();
    });
    Ok(stop)
}

pub async fn listen(address: &str) -> Result<(TcpListener, SocketAddr)> {
    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    tracing::info!(%address, "listening");
    Ok((listener, address))
}

/// Runs a worker, with its probes at an address and its spans exported. It is told whether they are.
pub async fn work(
    address: Option<&str>,
    worker: impl AsyncFnOnce(Arc<Health>, CancellationToken, bool) -> kernel_kafka::Result<()>,
) -> Result<()> {
    let (stop, spans, health) = (stop_signal()?, export_spans()?, Arc::new(Health::default()));
    if let Some(address) = address {
        let health = Arc::clone(&health);
        let condition = move || Condition { has_started: health.has_started(), problems: health.problems() };
        let probes = probes::router(name(), condition)?;
        let (listener, _) = listen(address).await?;
        tokio::spawn(connections::serve(listener, probes, CancellationToken::new()));
    }
    let result = worker(health, stop, spans.is_some()).await;
    if let Some(Err(error)) = spans.map(|spans| spans.shutdown()) {
        tracing::warn!("the last spans were not exported: {error}");
    }
    Ok(result?)
}

/// Exports spans over OTLP, if OpenTelemetry's own variables say where to.
fn export_spans() -> Result<Option<SdkTracerProvider>> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !is_set("OTEL_EXPORTER_OTLP_ENDPOINT") && !is_set("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") {
        return Ok(None);
    }
    let protocol =
        ["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"].into_iter().find(|name| is_set(name));
    if let Some(name) = protocol.filter(|name| std::env::var_os(name).is_some_and(|value| value != "http/protobuf")) {
        tracing::warn!("{name} is not supported: spans are sent as http/protobuf, which collectors take on port 4318");
    }
    let exporter = SpanExporter::builder()
        .with_http()
        .with_protocol(Protocol::HttpBinary)
        .build()
        .context("cannot export spans")?;
    let resource = Resource::builder();
    let resource = if is_set("OTEL_SERVICE_NAME") { resource } else { resource.with_service_name(name()) };
    let provider = SdkTracerProvider::builder().with_batch_exporter(exporter).with_resource(resource.build()).build();
    opentelemetry::global::set_tracer_provider(provider.clone());
    Ok(Some(provider))
}
