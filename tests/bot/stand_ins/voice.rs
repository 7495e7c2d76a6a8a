//! A voice server: a WebSocket over TLS for the handshake, and encrypted Opus over UDP.

use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use aes_gcm::{
    Aes256Gcm, KeyInit,
    aead::{Aead, Payload},
};
use futures::{SinkExt, StreamExt};
use opus2::{Application, Channels, Decoder, Encoder};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    net::{TcpListener, UdpSocket},
    sync::broadcast,
};
use tokio_rustls::{TlsAcceptor, rustls};
use tokio_tungstenite::tungstenite::{Message, protocol::CloseFrame};

const KEY: [u8; 32] = [7; 32];
const MODE: &str = "aead_aes256_gcm_rtpsize";
const SAMPLES_PER_FRAME: usize = 960;
const RTP_HEADER: usize = 12;
/// Discord's packets have an extension, whose header alone is left unencrypted.
const EXTENSION_HEADER: [u8; 4] = [0xbe, 0xde, 0, 1];
const EXTENSION: [u8; 4] = [0x10, 0x2a, 0, 0];
/// songbird reports it, and fails to cut it, just as it does DAVE's trailer.
const PADDING: [u8; 12] = [12; 12];

pub struct VoiceServer {
    pub endpoint: String,
    pub certificate: String,
    pub state: Mutex<State>,
    socket: UdpSocket,
    frames: broadcast::Sender<Message>,
}

#[derive(Default)]
pub struct State {
    pub connections: usize,
    /// The bot's packets, decoded at 48 kHz, each with its time. Silent ones are left out.
    pub heard: Vec<(Instant, Vec<i16>)>,
    bot: Option<SocketAddr>,
    utterances: u32,
}

impl VoiceServer {
    pub async fn start() -> Arc<Self> {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
        #[expect(deprecated, reason = "it takes the one provider that is built in")]
        let tls = rustls::ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key.into());
        let acceptor = TlsAcceptor::from(Arc::new(tls.unwrap()));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Arc::new(Self {
            endpoint: listener.local_addr().unwrap().to_string(),
            certificate: identity.cert.pem(),
            state: Mutex::default(),
            socket: UdpSocket::bind("127.0.0.1:0").await.unwrap(),
            frames: broadcast::Sender::new(16),
        });
        tokio::spawn(Arc::clone(&server).receive_sound());
        let this = Arc::clone(&server);
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let socket =
                    tokio_tungstenite::accept_async(acceptor.accept(stream).await.unwrap())
                        .await
                        .unwrap();
                tokio::spawn(Arc::clone(&this).talk(socket));
            }
        });
        server
    }

    /// Sends 48 kHz mono samples in real time, and returns when the last loud ones left.
    pub async fn speak(&self, member: &str, samples: &[i16]) -> Instant {
        let source = {
            let mut state = self.state.lock();
            state.utterances += 1;
            1000 + state.utterances
        };
        self.frames
            .send(frame(5, json!({"ssrc": source, "user_id": member, "speaking": 1})))
            .unwrap();
        let mut encoder = Encoder::new(48_000, Channels::Mono, Application::Voip).unwrap();
        let mut ticks = tokio::time::interval(Duration::from_millis(20));
        let mut last_loud = Instant::now();
        for (number, samples) in (0u32..).zip(samples.chunks_exact(SAMPLES_PER_FRAME)) {
            let header = [
                &[0xb0, 0x78][..],
                &(number as u16).to_be_bytes(),
                &(number * 960).to_be_bytes(),
                &source.to_be_bytes(),
                &EXTENSION_HEADER,
            ]
            .concat();
            let opus = encoder.encode_vec(samples, 1000).unwrap();
            let body = [&EXTENSION[..], &opus, &PADDING].concat();
            let sealed = cipher()
                .encrypt(&nonce(&number.to_be_bytes()).into(), Payload { msg: &body, aad: &header })
                .unwrap();
            ticks.tick().await;
            let bot = self.state.lock().bot.unwrap();
            self.socket
                .send_to(&[header, sealed, number.to_be_bytes().into()].concat(), bot)
                .await
                .unwrap();
            last_loud = if is_loud(samples) { Instant::now() } else { last_loud };
        }
        last_loud
    }

    /// With the code for a session that cannot be resumed.
    pub fn drop_connection(&self) {
        self.frames
            .send(Message::Close(Some(CloseFrame { code: 4006.into(), reason: "".into() })))
            .unwrap();
    }

    async fn talk(
        self: Arc<Self>,
        mut socket: impl SinkExt<Message>
        + StreamExt<Item = tokio_tungstenite::tungstenite::Result<Message>>
        + Unpin,
    ) {
        let mut frames = self.frames.subscribe();
        let _ = socket.send(frame(8, json!({"heartbeat_interval": 5000}))).await;
        loop {
            let answer = tokio::select! {
                Ok(frame) = frames.recv() => Some(frame),
                received = socket.next() => match received {
                    Some(Ok(Message::Text(text))) => self.answer(&serde_json::from_str(&text).unwrap()),
                    Some(Ok(_)) => None,
                    _ => return,
                },
            };
            if let Some(answer) = answer {
                let _ = socket.send(answer).await;
            }
        }
    }

    fn answer(&self, received: &Value) -> Option<Message> {
        Some(match received["op"].as_u64()? {
            0 => frame(
                2,
                json!({"ssrc": 1, "ip": "127.0.0.1", "port": self.socket.local_addr().unwrap().port(), "modes": [MODE]}),
            ),
            1 => {
                self.state.lock().connections += 1;
                frame(4, json!({"mode": MODE, "secret_key": KEY, "dave_protocol_version": 0}))
            }
            3 => frame(6, received["d"].clone()),
            _ => return None,
        })
    }

    async fn receive_sound(self: Arc<Self>) {
        let (mut buffer, mut decoder) = ([0; 2000], Decoder::new(48_000, Channels::Mono).unwrap());
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer).await {
            let packet = &mut buffer[..length];
            if length == 74 && packet.starts_with(&[0, 1]) {
                // The bot asks for its own address.
                packet[1] = 2;
                packet[8..17].copy_from_slice(b"127.0.0.1");
                packet[72..].copy_from_slice(&from.port().to_be_bytes());
                self.state.lock().bot = Some(from);
                self.socket.send_to(packet, from).await.unwrap();
            } else if length > 32 {
                let payload =
                    Payload { msg: &packet[RTP_HEADER..length - 4], aad: &packet[..RTP_HEADER] };
                let (opus, mut samples) = (
                    cipher().decrypt(&nonce(&packet[length - 4..]).into(), payload).unwrap(),
                    vec![0; SAMPLES_PER_FRAME],
                );
                decoder.decode(&opus, &mut samples, false).unwrap();
                if is_loud(&samples) {
                    self.state.lock().heard.push((Instant::now(), samples));
                }
            }
        }
    }
}

pub fn is_loud(samples: &[i16]) -> bool {
    samples.iter().map(|sample| f64::from(*sample).powi(2)).sum::<f64>() / samples.len() as f64
        > 250.0 * 250.0
}

fn frame(op: u8, data: Value) -> Message {
    Message::text(json!({"op": op, "d": data}).to_string())
}

fn cipher() -> Aes256Gcm {
    Aes256Gcm::new(&KEY.into())
}

fn nonce(counter: &[u8]) -> [u8; 12] {
    std::array::from_fn(|index| counter.get(index).copied().unwrap_or(0))
}
