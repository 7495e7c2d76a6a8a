//! Drafts for X, and the click that publishes them.

use std::{collections::VecDeque, sync::Arc};

use axum::{Json, Router, http::StatusCode, routing::post};
use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::{
    stand_ins::{
        claude::{Answer, calls},
        discord::Sent,
        guild::*,
        serve,
    },
    world::World,
};

/// X answers each post with the next status, and never answers a 0.
async fn world_with_x(statuses: &[u16]) -> (World, Arc<Mutex<Vec<Value>>>) {
    let posts = Arc::new(Mutex::new(Vec::new()));
    let statuses = Arc::new(Mutex::new(VecDeque::from(statuses.to_vec())));
    let record = Arc::clone(&posts);
    let publish = async move |Json(body): Json<Value>| {
        record.lock().push(body);
        let status = statuses.lock().pop_front().unwrap();
        match StatusCode::from_u16(status) {
            Ok(status) => (status, Json(json!({"data": {"id": "77"}}))),
            Err(_) => std::future::pending().await,
        }
    };
    let picture = BASE64_STANDARD.encode(include_bytes!("../fixtures/files/small.png"));
    let router = Router::new()
        .route("/2/tweets", post(publish).get(StatusCode::BAD_REQUEST))
        .route("/2/media/upload", post(Json(json!({"data": {"id": "55"}}))))
        .route("/v1/images/generations", post(Json(json!({"data": [{"b64_json": picture}]}))));
    let url = serve(router).await;
    let mut world = World::new().await;
    world.set(
        &["X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_SECRET"].map(|name| (name, "x")),
    );
    world.set(&[("X_API_URL", &url), ("IMAGE_API_URL", &url), ("TOOLS", "revise")]);
    world.start().await;
    (world, posts)
}

async fn draft(world: &mut World, text: &str) -> Sent {
    world.call("draft_x_post", json!({"text": text})).await.unwrap();
    world.reply().await
}

#[tokio::test]
async fn only_an_administrators_click_publishes_and_only_once() {
    let (mut world, posts) = world_with_x(&[403, 201]).await;
    assert!(
        world
            .call("draft_x_post", json!({"text": "日".repeat(141)}))
            .await
            .unwrap_err()
            .contains("282")
    );
    world.claude.will([calls("generate_image", json!({"prompt": "a cat"}))]);
    let shown = draft(&mut world, "see example.com").await;
    world.start().await;
    assert!(world.click(BOB, &shown, "Publish").await.text().contains("administrators"));
    assert!(posts.lock().is_empty());
    let refused = world.click(ALICE, &shown, "Publish").await;
    assert!(refused.text().contains("403"));
    assert!(world.click(ALICE, &refused, "Publish").await.text().contains("status/77"));
    assert!(world.click(ALICE, &shown, "Publish").await.text().contains("already"));
    assert_eq!(
        posts.lock()[1..],
        [json!({"text": "see example.com", "media": {"media_ids": ["55"]}, "made_with_ai": true})]
    );
    assert!(
        world.slash(ALICE, HOME, "couts").await.text().contains("Posts on X: $0.20 (calls: 1)")
    );
    assert!(world.run("doctor", "").await.1.contains("✓ X is usable"));
}

#[tokio::test]
async fn a_draft_that_was_discarded_or_may_have_gone_out_is_never_sent_again() {
    let (mut world, posts) = world_with_x(&[502, 0]).await;
    let drafts = [
        draft(&mut world, "one").await,
        draft(&mut world, "two").await,
        draft(&mut world, "three").await,
    ];
    world.click(ALICE, &drafts[0], "Discard").await;
    assert!(world.click(ALICE, &drafts[1], "Publish").await.text().contains("may be up"));
    tokio::select! {
        _ = world.click(ALICE, &drafts[2], "Publish") => panic!("X has not answered"),
        () = world.until("the post", || posts.lock().len() == 2) => {}
    }
    world.start().await;
    for shown in &drafts {
        assert!(world.click(ALICE, shown, "Publish").await.text().contains("already"));
    }
    assert_eq!(posts.lock().len(), 2);
}

#[tokio::test]
async fn a_draft_cannot_be_reworded_under_its_buttons() {
    let (mut world, _) = world_with_x(&[]).await;
    draft(&mut world, "Party on Friday").await;
    let revision = json!({"passage": "Friday", "text": "Party on Saturday"});
    assert!(world.call("revise", revision).await.unwrap_err().contains("buttons"));
}

#[tokio::test]
async fn a_draft_is_shown_even_if_the_answer_then_fails() {
    let (mut world, _) = world_with_x(&[]).await;
    world.claude.will([calls("draft_x_post", json!({"text": "one"})), Answer::Error(400, 0)]);
    world.discord.say("draft it");
    assert!(world.reply().await.text().contains("still stands"));
    assert!(world.reply().await.button("Publish").is_some());
}
