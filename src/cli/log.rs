//! The server's log.

use std::fmt;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::Context;
use tracing_subscriber::prelude::*;

use super::terminal::Format;

pub(super) fn start(format: Format, level: Level) {
    let layer = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    let colour = anstream::stderr().current_choice() != anstream::ColorChoice::Never;
    let layer = match format {
        Format::Text => layer.with_ansi(colour).boxed(),
        Format::Json => layer.json().flatten_event(true).boxed(),
    };
    // h2 logs every frame, and what clients sent, so only our own events are written.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let refusals =
        BadAuthority::default().with_filter(Targets::new().with_target("h2::server", Level::DEBUG));
    tracing_subscriber::registry().with(layer.with_filter(ours)).with(refusals).init();
}

/// h2 resets a stream whose authority it cannot parse, and tells nobody but its own debug log.
#[derive(Default)]
struct BadAuthority {
    has_warned: AtomicBool,
}

impl<S: Subscriber> tracing_subscriber::Layer<S> for BadAuthority {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut is_bad_authority = false;
        event.record(&mut |_: &Field, value: &dyn fmt::Debug| {
            is_bad_authority |= format!("{value:?}").contains("malformed authority")
        });
        // Once, since any stranger can cause it. It is written from another thread, because an event
        // raised inside this one would be filtered as this one is.
        if is_bad_authority && !self.has_warned.swap(true, Relaxed) {
            std::thread::spawn(|| {
                tracing::warn!(
                    "refused a call whose :authority is no host and port; with a target such as ipv4:A,B, set the channel option grpc.default_authority"
                );
            });
        }
    }
}
