//! The calls of a client, and their retries.
//!
//! A frozen server is found by health checks, and not by HTTP/2 pings. gRPC lets a server allow a ping
//! only once in five minutes, and cut off a client that sends more.

use std::error::Error;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{FutureExt, select_all};
use parking_lot::Mutex;
use tokio::time::{sleep, timeout};
use tonic::metadata::{Ascii, MetadataValue};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};

use super::error::{ClientError, is_lost, is_silence, silence};
use super::proxied::Proxied;
use crate::grpc::messages::batch::Batch;
use crate::grpc::messages::health_pb::health_client::HealthClient;
use crate::grpc::messages::pb::judge_service_client::JudgeServiceClient;
use crate::grpc::messages::{health_pb, pb};

/// The pauses between attempts double from the first, to about six seconds in all.
const RETRIES: u32 = 7;
const FIRST_PAUSE: Duration = Duration::from_millis(50);
/// A call that has waited so long asks for a sign of life.
const PROBE_INTERVAL: Duration = Duration::from_secs(3);
/// A server gives one within this time, however long it searches.
const PROBE_TIME: Duration = Duration::from_millis(4500);
/// Behind a proxy, one may go to the only replica that is frozen.
const PROBES_AT_ONCE: usize = 3;
/// Probes queue behind calls at HTTP/2's limit on streams. So after this time, one goes on a new connection.
const SPARE_PROBE_DELAY: Duration = Duration::from_secs(1);
/// How often in a row only that one may be answered. It may have reached another replica.
const SPARE_PROBES: u32 = 8;
/// A server's own choice of the pause, in milliseconds. Anything but a number says not to call again.
pub(super) const PUSHBACK: &str = "grpc-retry-pushback-ms";

/// Clones share one channel, which connects again if it is lost.
#[derive(Clone, Debug)]
pub(crate) struct Connection {
    endpoint: Arc<Endpoint>,
    channel: Arc<Mutex<Channel>>,
    authorization: Option<MetadataValue<Ascii>>,
}

impl Connection {
    /// Makes an empty call, so that a wrong setting is told from a later loss.
    pub(super) async fn open(
        endpoint: Endpoint,
        authorization: Option<MetadataValue<Ascii>>,
    ) -> Result<Connection, ClientError> {
        let channel = endpoint.connect().await;
        let channel = channel.map_err(|error| ClientError::unreachable(endpoint.uri(), &error))?;
        let (endpoint, channel) = (Arc::new(endpoint), Arc::new(Mutex::new(channel)));
        let connection = Connection { endpoint, channel, authorization };
        let is_transient =
            |status: &Status| status.source().is_none() && status.code() == Code::Unavailable;
        connection.call_empty(is_transient).await.map_err(|it| ClientError::first_call(&it))?;
        Ok(connection)
    }

    pub(super) fn service(&self) -> JudgeServiceClient<Proxied> {
        JudgeServiceClient::new(Proxied(self.channel.lock().clone()))
    }

    fn health(&self) -> HealthClient<Proxied> {
        HealthClient::new(Proxied(self.channel.lock().clone()))
    }

    pub(super) fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(header) = &self.authorization {
            request.metadata_mut().insert("authorization", header.clone());
        }
        request
    }

    /// Completes when the server has gone and no other has taken its place.
    pub(super) async fn loss(&self) -> ClientError {
        let mut farewell = None;
        loop {
            match self.unless_silent(self.watch_health()).await {
                Err(status) if is_silence(&status) && !self.is_alive().await => {
                    return ClientError::later_call(&status);
                }
                Err(status) if is_lost(&status) => {
                    farewell = Some(status).filter(|said| said.source().is_none()).or(farewell)
                }
                // A proxy need not pass health calls on.
                _ => return pending().await,
            }
            if let Err(status) = self.call_empty(is_lost).await
                && is_lost(&status)
            {
                return ClientError::later_call(&farewell.unwrap_or(status));
            }
            sleep(FIRST_PAUSE).await;
        }
    }

    async fn watch_health(&self) -> Result<(), Status> {
        let request = health_pb::HealthCheckRequest::default();
        let mut changes = self.health().watch(request).await?.into_inner();
        while changes.message().await?.is_some() {}
        Ok(())
    }

    async fn call_empty(&self, is_transient: fn(&Status) -> bool) -> Result<(), Status> {
        let fields = pb::JudgeRequest { problem: pb::Problem::Winner.into(), ..Default::default() };
        let mut failures = 0;
        loop {
            let request = self.request(Batch::new(fields.clone(), []));
            match self.unless_silent(self.service().judge(request)).await {
                Err(status) if is_transient(&status) => {
                    self.pause_after(status, &mut failures).await?
                }
                done => return done.map(drop),
            }
        }
    }

    /// Gives up on `call`, and on its connection, if the server shows no sign of life.
    pub(super) async fn unless_silent<T>(
        &self,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let falls_silent = async {
            let mut spares_left = SPARE_PROBES;
            while spares_left > 0 {
                sleep(PROBE_INTERVAL).await;
                let mut has_spare_reply = false;
                let is_alive = tokio::select! {
                    is_alive = self.is_alive() => is_alive,
                    () = self.probe_anew().then(|()| { has_spare_reply = true; pending() }) => false,
                };
                spares_left = match (is_alive, has_spare_reply) {
                    (true, _) => SPARE_PROBES,
                    (false, true) => spares_left - 1,
                    (false, false) => 0,
                };
            }
        };
        tokio::select! {
            biased;
            done = call => done,
            () = falls_silent => {
                *self.channel.lock() = self.endpoint.connect_lazy();
                Err(silence())
            }
        }
    }

    /// Any reply will do, since a proxy need not pass health calls on.
    async fn is_alive(&self) -> bool {
        let probe = |_| {
            Box::pin(async { self.health().check(health_pb::HealthCheckRequest::default()).await })
        };
        timeout(PROBE_TIME, select_all((0..PROBES_AT_ONCE).map(probe))).await.is_ok()
    }

    /// Completes only if the server replies on a new connection.
    async fn probe_anew(&self) {
        sleep(SPARE_PROBE_DELAY).await;
        let mut health = HealthClient::new(Proxied(self.endpoint.connect_lazy()));
        let reply = health.check(health_pb::HealthCheckRequest::default()).await;
        if reply.is_err_and(|status| status.source().is_some()) {
            pending().await
        }
    }

    /// Waits until a call that failed with `status` may be made again, or gives that back.
    pub(super) async fn pause_after(
        &self,
        status: Status,
        failures: &mut u32,
    ) -> Result<(), Status> {
        // A frozen server's system still takes connections, and each would be silent as long.
        if *failures == RETRIES || is_silence(&status) && !self.is_alive().await {
            return Err(status);
        }
        let asked = status.metadata().get(PUSHBACK).map(|it| it.to_str().ok()?.parse::<u32>().ok());
        let pause = match asked {
            Some(milliseconds) => Duration::from_millis(milliseconds.ok_or(status)?.into()),
            // Clients that failed together must not call again together.
            None => (FIRST_PAUSE * (1 << *failures)).mul_f64(0.8 + 0.4 * fastrand::f64()),
        };
        sleep(pause).await;
        *failures += 1;
        Ok(())
    }
}
