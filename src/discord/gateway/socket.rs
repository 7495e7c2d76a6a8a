//! One WebSocket to the gateway, in frames of JSON.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures::{SinkExt, StreamExt};
use reqwest::Url;
use serde_json::{Value, json};
use serenity::constants::{GATEWAY_VERSION, Opcode};
use tokio::{net::TcpStream, time};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{
        Message,
        protocol::{CloseFrame, frame::coding::CloseCode},
    },
};
use tracing::warn;

use crate::discord::read;

const HELLO_DEADLINE: Duration = Duration::from_secs(15);
const SEND_DEADLINE: Duration = Duration::from_secs(10);
const HEARTBEAT_MILLIS: std::ops::RangeInclusive<u64> = 100..=120_000;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A connection that Discord has greeted. Dropping it leaves the session open, to be resumed.
pub struct Socket {
    stream: Stream,
    pub heartbeat_interval: Duration,
}

/// What came from Discord.
pub enum Received {
    Frame {
        opcode: Option<Opcode>,
        json: Value,
    },
    /// With its code, if Discord gave one.
    Closed(Option<u16>),
}

impl Socket {
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        time::timeout(HELLO_DEADLINE, Self::connect(url))
            .await
            .context("the gateway does not answer")?
    }

    async fn connect(url: &str) -> anyhow::Result<Self> {
        let mut url = Url::parse(url)?;
        url.set_query(Some(&format!("v={GATEWAY_VERSION}&encoding=json")));
        let (mut stream, _) =
            tokio_tungstenite::connect_async_with_config(url.as_str(), None, true).await?;

        let Received::Frame { opcode: Some(Opcode::Hello), json } = receive(&mut stream).await
        else {
            bail!("the gateway sent no greeting");
        };
        let millis = read::number(&json["d"]["heartbeat_interval"]).unwrap_or(0);
        ensure!(
            HEARTBEAT_MILLIS.contains(&millis),
            "its greeting has no usable `heartbeat_interval`"
        );
        Ok(Self { stream, heartbeat_interval: Duration::from_millis(millis) })
    }

    /// It can be cancelled without losing a frame.
    pub async fn receive(&mut self) -> Received {
        receive(&mut self.stream).await
    }

    pub async fn send(&mut self, opcode: Opcode, data: Value) -> anyhow::Result<()> {
        let frame = Message::text(json!({"op": opcode, "d": data}).to_string());
        Ok(time::timeout(SEND_DEADLINE, self.stream.send(frame)).await??)
    }

    /// This code ends the session.
    pub async fn close(mut self) {
        let frame = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        let _ = time::timeout(SEND_DEADLINE, self.stream.close(Some(frame))).await;
    }
}

async fn receive(stream: &mut Stream) -> Received {
    loop {
        match stream.next().await {
            Some(Ok(Message::Text(text))) => match serde_json::from_str::<Value>(&text) {
                Ok(json) => return Received::Frame { opcode: read::kind(&json["op"]), json },
                Err(cause) => warn!("a frame from the gateway is not JSON: {cause}"),
            },
            Some(Ok(Message::Close(frame))) => {
                return Received::Closed(frame.map(|frame| frame.code.into()));
            }
            Some(Ok(_)) => {}
            Some(Err(_)) | None => return Received::Closed(None),
        }
    }
}
