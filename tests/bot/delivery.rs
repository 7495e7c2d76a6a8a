//! Crashes, outages and lost connections, with the real process and the real sockets.

use serde_json::json;

use crate::{
    stand_ins::{discord::Failure, guild::*},
    world::World,
};

const POST: &str = "POST /channels/201/messages";

fn said(world: &World) -> Vec<String> {
    world.replies().iter().map(|post| post.text()).collect()
}

#[tokio::test]
async fn killed_while_it_writes_it_answers_once_and_remembers() {
    let mut world = World::started(&[]).await;
    world.claude.hold();
    world.discord.say("ZEBRA");
    world.until("the request", || world.claude.calls() == 1).await;
    world.start().await;
    world.reply().await;
    world.start().await;
    assert_eq!(world.ask("next").await.text().matches("ZEBRA").count(), 1);
    assert_eq!(said(&world), ["answer 2", "answer 3"]);
}

#[tokio::test]
async fn a_post_appears_once_through_errors_rate_limits_and_a_hung_request() {
    let mut world = World::started(&[]).await;
    for failure in [Failure::Status(502), Failure::Status(429), Failure::AfterEffect, Failure::Hang]
    {
        world.discord.fail(POST, failure);
        world.ask("hello").await;
    }
    world.discord.fail(POST, Failure::Status(403));
    world.discord.say("blocked");
    world.logs("undeliverable").await;
    world.ask("hello").await;
    assert_eq!(said(&world), ["answer 1", "answer 2", "answer 3", "answer 4", "answer 6"]);
}

#[tokio::test]
async fn a_message_replayed_on_a_resume_is_answered_once() {
    let mut world = World::started(&[]).await;
    let message = world.discord.say("REPLAYED");
    world.reply().await;
    world.discord.state().gateway.cut();
    world.discord.state().publish("MESSAGE_CREATE", &message);
    assert_eq!(world.ask("next").await.text().matches("REPLAYED").count(), 1);
    assert_eq!(world.claude.calls(), 2);
    assert_eq!(world.discord.state().gateway.connections, 2);
}

#[tokio::test]
async fn a_mention_made_during_a_lost_session_is_answered_once_with_no_second_announcement() {
    let mut world = World::new().await;
    world.discord.state().write(BOB, HOME, "before the first run", json!({}));
    world.start().await;
    world.ask("hello").await;
    world.discord.state().gateway.end();
    world.discord.send(BOB, GENERAL, &format!("<@{BOT}>"), json!({}));
    assert_eq!(world.reply().await.message["channel_id"].clone(), json!(GENERAL));
    assert_eq!(world.announcements(), 1);
    world.start().await;
    world.ask("hello").await;
    assert_eq!(said(&world).len(), 3);
}

#[tokio::test]
async fn a_gateway_that_never_answers_is_given_up_for_a_new_one() {
    let mut world = World::new().await;
    world.discord.state().gateway.handshakes_to_ignore = 1;
    world.start().await;
    world.logs("opening another").await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_lets_the_answer_finish() {
    use rustix::process::Signal;
    for signal in [Signal::TERM, Signal::INT] {
        let mut world = World::started(&[]).await;
        let release = world.claude.hold();
        world.discord.say("hello");
        world.until("the request", || world.claude.calls() == 1).await;
        world.signal(signal);
        world.logs("stopping").await;
        release.notify_one();
        assert!(world.exit().await.success());
        assert!(world.stored("conversation_history.json").contains("answer 1"));
        assert_eq!(said(&world), ["answer 1"]);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn it_answers_while_its_folder_is_gone_and_saves_once_it_is_back() {
    let mut world = World::started(&[]).await;
    let away = world.folder.path().join("away");
    std::fs::rename(world.data(""), &away).unwrap();
    world.ask("ZEBRA").await;
    world.logs("cannot be saved").await;
    std::fs::rename(away, world.data("")).unwrap();
    world.until("the save", || world.stored("conversation_history.json").contains("ZEBRA")).await;
}
