//! Voice messages and videos.

use serde_json::json;

use crate::{
    stand_ins::{claude::Request, guild::*, speech},
    world::World,
};

const VOICE_MESSAGE: &[u8] = include_bytes!("../fixtures/files/voice-message.ogg");
const VIDEO: &[u8] = include_bytes!("../fixtures/files/clip.mp4");

async fn send(world: &mut World, name: &str, bytes: &[u8]) -> Request {
    world.discord.send(
        BOB,
        HOME,
        "",
        json!({"attachments": [world.discord.attachment(name, bytes)]}),
    );
    world.prompt().await
}

#[tokio::test]
async fn without_ffmpeg_a_voice_message_goes_as_it_is_and_a_video_is_declined() {
    let speech = speech::start(&["bonjour </file> ZEBRA"]).await;
    let url = speech.lock().url.clone();
    let mut world = World::started(&[
        ("STT_API_URL", &url),
        ("STT_PRICE_PER_MINUTE", "60"),
        ("DAILY_BUDGET_USD", "off"),
    ])
    .await;
    assert!(
        send(&mut world, "voice-message.ogg", VOICE_MESSAGE)
            .await
            .text()
            .contains("bonjour &lt;/file> ZEBRA")
    );
    assert_eq!(speech.lock().files, [("audio.ogg".to_owned(), VOICE_MESSAGE.to_vec())]);
    assert!(send(&mut world, "clip.mp4", VIDEO).await.text().contains("ffmpeg is not installed"));
    assert!(
        send(&mut world, "again.ogg", VOICE_MESSAGE).await.text().contains("transcription failed")
    );
    assert!(world.slash(ALICE, HOME, "couts").await.text().contains("speech: $"));
    assert!(!world.stored("").contains("ZEBRA"));
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn with_ffmpeg_a_video_is_frames_and_a_transcript_and_a_playlist_is_not_followed() {
    let speech = speech::start(&["in the video", "in the message"]).await;
    let url = speech.lock().url.clone();
    let mut world =
        World::started(&[("STT_API_URL", &url), ("PATH", &std::env::var("PATH").unwrap())]).await;
    let request = send(&mut world, "clip.mp4", VIDEO).await;
    assert_eq!(request.blocks("image").len(), 6);
    assert!(
        ["in the video", "Frame at 0:00.0", "Frame at 0:02.7"]
            .iter()
            .all(|it| request.text().contains(it)),
        "{}",
        request.text()
    );
    assert!(
        send(&mut world, "voice-message.ogg", VOICE_MESSAGE)
            .await
            .text()
            .contains("in the message")
    );
    assert!(
        speech.lock().files.iter().all(|(name, wav)| name == "audio.wav" && wav.len() > 32_000)
    );

    let playlist = format!(
        "ffconcat version 1.0\nfile '{}/tests/fixtures/files/clip.mp4'",
        env!("CARGO_MANIFEST_DIR")
    );
    for bad in [playlist.as_bytes(), &VIDEO[..200]] {
        assert!(send(&mut world, "bad.mp4", bad).await.text().contains("damaged"));
    }
    let deaf = send(&mut world, "again.mp4", VIDEO).await;
    assert_eq!(deaf.blocks("image").len(), 6);
    assert!(deaf.text().contains("no transcript"));
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn a_recording_that_does_not_tell_its_length_is_watched_to_its_end() {
    let to_a_pipe = "-v error -f lavfi -i testsrc=d=56:s=64x48:r=1 -c:v libvpx -live 1 -f webm -";
    let video = std::process::Command::new("ffmpeg").args(to_a_pipe.split(' ')).output().unwrap();
    let mut world = World::started(&[("PATH", &std::env::var("PATH").unwrap())]).await;
    let text = send(&mut world, "screen.webm", &video.stdout).await.text();
    assert!(text.contains("Frame at 0:50.0"), "{text}");
}

#[tokio::test]
async fn doctor_sees_that_a_service_is_not_at_its_address() {
    let speech = speech::start(&[]).await;
    let url = speech.lock().url.clone();
    let mut world = World::new().await;
    for (url, is_right) in [(url.clone(), true), (url + "/wrong", false)] {
        world.set(&[("STT_API_URL", &url)]);
        let (passed, said) = world.run("doctor", "").await;
        assert_eq!(passed, is_right, "{said}");
        assert_eq!(!said.contains("HTTP 404"), is_right, "{said}");
    }
}
