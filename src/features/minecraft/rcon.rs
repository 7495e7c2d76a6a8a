//! As much of RCON as it takes to log in and send a command: <https://minecraft.wiki/w/RCON>.

use anyhow::ensure;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::util::Secret;

const LOGIN: i32 = 3;
const LOGIN_REPLY: i32 = 2;
const COMMAND: i32 = 2;
const REQUEST_ID: i32 = 1;
/// The id, the kind and the two zeros that end a packet.
const BYTES_AROUND_BODY: usize = 10;
const LONGEST_PACKET: usize = 16_384;

/// A connection that has logged in. The caller sets the deadlines.
pub struct Rcon<S>(S);

struct Reply {
    id: i32,
    kind: i32,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Rcon<S> {
    pub async fn log_in(stream: S, password: &Secret) -> anyhow::Result<Self> {
        let mut rcon = Self(stream);
        rcon.send(LOGIN, password.expose()).await?;
        let mut reply = rcon.receive().await?;
        // Some servers send an empty packet first.
        while reply.kind != LOGIN_REPLY {
            reply = rcon.receive().await?;
        }
        ensure!(reply.id == REQUEST_ID, "the server refused MINECRAFT_RCON_PASSWORD");
        Ok(rcon)
    }

    pub async fn send_command(&mut self, command: &str) -> anyhow::Result<()> {
        self.send(COMMAND, command).await
    }

    /// Returns once the server has answered, or has closed the connection.
    pub async fn wait_for_reply(&mut self) {
        let _ = self.receive().await;
    }

    async fn send(&mut self, kind: i32, body: &str) -> anyhow::Result<()> {
        let length = i32::try_from(body.len() + BYTES_AROUND_BODY)?;
        let mut packet = [length, REQUEST_ID, kind].map(i32::to_le_bytes).concat();
        packet.extend(body.bytes());
        packet.extend([0, 0]);
        // In one write: Minecraft drops a packet that comes in pieces.
        Ok(self.0.write_all(&packet).await?)
    }

    async fn receive(&mut self) -> anyhow::Result<Reply> {
        let length = self.0.read_u32_le().await? as usize;
        ensure!(
            (BYTES_AROUND_BODY..=LONGEST_PACKET).contains(&length),
            "what answers on MINECRAFT_RCON_PORT does not speak RCON"
        );
        let mut packet = vec![0; length];
        self.0.read_exact(&mut packet).await?;
        let mut fields = packet.as_slice();
        Ok(Reply { id: fields.read_i32_le().await?, kind: fields.read_i32_le().await? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACCEPTED: &[u8] = b"\x0a\0\0\0\x01\0\0\0\x02\0\0\0\0\0";
    const REFUSED: &[u8] = b"\x0a\0\0\0\xff\xff\xff\xff\x02\0\0\0\0\0";
    const EMPTY: &[u8] = b"\x0a\0\0\0\x01\0\0\0\0\0\0\0\0\0";

    /// What is sent to a server that answers with these bytes.
    async fn stop(answers: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut sent = Vec::new();
        let stream = tokio::io::join(answers, &mut sent);
        Rcon::log_in(stream, &Secret::new("pw")).await?.send_command("stop").await?;
        Ok(sent)
    }

    #[tokio::test]
    async fn the_password_then_the_command_are_sent() {
        let expected =
            b"\x0c\0\0\0\x01\0\0\0\x03\0\0\0pw\0\0\x0e\0\0\0\x01\0\0\0\x02\0\0\0stop\0\0";
        assert_eq!(stop(ACCEPTED).await.unwrap(), expected);
    }

    #[tokio::test]
    async fn a_wrong_password_is_named_even_after_an_empty_packet() {
        let error = stop(&[EMPTY, REFUSED].concat()).await.unwrap_err();
        assert!(error.to_string().contains("MINECRAFT_RCON_PASSWORD"));
    }

    #[tokio::test]
    async fn another_service_on_the_port_is_named() {
        let error = stop(b"HTTP/1.1 400 Bad Request").await.unwrap_err();
        assert!(error.to_string().contains("MINECRAFT_RCON_PORT"));
    }
}
