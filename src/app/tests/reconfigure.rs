//! Building the bot again while it runs.

use serde_json::json;

use super::*;
use crate::claude::fake::calls;

#[tokio::test(start_paused = true)]
async fn a_turn_under_way_finishes_and_the_next_has_the_new_settings() {
    let mut bot = Bot::start("").await;
    bot.think_for(10);
    bot.say("one").await;
    bot.reconfigure("BOT_LANGUAGE=ja").await;
    bot.say("two").await;
    pass(30).await;
    assert_eq!(bot.chat.said(), ["answer 1", "answer 2"]);
    assert!(bot.last_prompt().contains("Write in Japanese"));
}

#[tokio::test(start_paused = true)]
async fn a_reminder_set_under_the_former_settings_is_delivered() {
    clock::set("2026-03-02T12:00:00Z");
    let mut bot = Bot::start("TOOLS=reminders").await;
    bot.think_for(10);
    bot.model.then(Ok(calls(
        "remind",
        json!({"action": "add", "at": "2026-03-02T12:10:00Z", "text": "CAKE"}),
    )));
    bot.say("remind me").await;
    bot.reconfigure("TOOLS=reminders,plans").await;
    pass(700).await;
    assert_eq!(bot.chat.said().len(), 2);
}
