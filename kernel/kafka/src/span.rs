use std::{collections::HashMap, time::SystemTime};

use opentelemetry::{
    Context, KeyValue,
    global::{self, BoxedSpan},
    propagation::TextMapPropagator,
    trace::{Span, SpanKind, Tracer},
};
use opentelemetry_sdk::propagation::TraceContextPropagator;

/// The span of processing a message, in that message's trace. It ends when it is dropped.
pub fn span(service: &'static str, topic: &str, traceparent: Option<&str>, start: SystemTime) -> BoxedSpan {
    let carrier: HashMap<_, _> =
        traceparent.iter().map(|parent| ("traceparent".to_owned(), parent.to_string())).collect();
    let parent = TraceContextPropagator::new().extract_with_context(&Context::new(), &carrier);
    let tracer = global::tracer(service);
    let builder = tracer.span_builder(format!("process {topic}")).with_kind(SpanKind::Consumer);
    let mut span = builder.with_start_time(start).start_with_context(&tracer, &parent);
    span.set_attribute(KeyValue::new("messaging.system", "kafka"));
    span.set_attribute(KeyValue::new("messaging.destination.name", topic.to_owned()));
    span
}
