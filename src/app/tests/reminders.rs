//! The private link to a reminder, and `/rappels`.

use super::{
    fake_chat::outage,
    screens::{slash, words},
    *,
};
use crate::chat::{ChatError, Input};

async fn with_bobs_reminder() -> Bot {
    clock::set("2026-03-02T12:00:00Z");
    let bot = Bot::start("TOOLS=reminders").await;
    bot.set_reminder(GENERAL, bob(), "CAKE").await;
    bot
}

fn cancel_first() -> Input {
    Input::Choice { id: "reminders:cancel:0".to_owned(), value: "1".to_owned() }
}

#[tokio::test(start_paused = true)]
async fn a_member_who_is_away_gets_one_private_link_to_their_reminder() {
    let mut bot = with_bobs_reminder().await;
    pass(2900).await;
    bot.publish(bot.chat.write(GENERAL, bob(), "back soon")).await;
    pass(710).await;
    bot.restart().await;
    let link = format!("https://discord.com/channels/10/22/{}", bot.chat.posted(1).0.id);
    let expected = [(bob().id, format!("⏰ You have a reminder: {link}"))];
    assert_eq!(bot.chat.0.lock().private_posts, expected);
}

#[tokio::test(start_paused = true)]
async fn a_member_who_wrote_there_in_the_last_ten_minutes_gets_no_private_message() {
    let bot = with_bobs_reminder().await;
    pass(3100).await;
    bot.publish(bot.chat.write(GENERAL, bob(), "still here")).await;
    pass(600).await;
    assert_eq!(bot.chat.said().len(), 2);
    assert_eq!(bot.chat.0.lock().private_posts, []);
}

#[tokio::test(start_paused = true)]
async fn private_messages_that_fail_cost_neither_the_reminder_nor_the_next_answer() {
    for failure in [ChatError::Refused("closed".to_owned()), outage()] {
        let bot = with_bobs_reminder().await;
        bot.chat.0.lock().private_failure = Some(failure);
        pass(3600).await;
        bot.mention(GENERAL, alice(), "hello").await;
        pass(15).await;
        assert_eq!(bot.chat.said().len(), 3);
    }
}

#[tokio::test(start_paused = true)]
async fn another_member_can_neither_see_nor_cancel_a_reminder() {
    let bot = with_bobs_reminder().await;
    let shown = words(&bot.show(member(33, "chloe", "Chloé"), cancel_first()).await);
    assert!(!shown.contains("CAKE"), "{shown}");
    assert!(words(&bot.show(bob(), slash("rappels")).await).contains("CAKE"));
}

#[tokio::test(start_paused = true)]
async fn a_reminder_that_its_owner_or_an_administrator_cancels_is_never_posted() {
    for member in [bob(), alice()] {
        let bot = with_bobs_reminder().await;
        bot.show(member, cancel_first()).await;
        pass(7200).await;
        assert_eq!(bot.chat.said().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn an_administrator_is_not_shown_the_text_of_a_reminder_from_a_gated_channel() {
    let bot = with_bobs_reminder().await;
    assert!(words(&bot.show(alice(), slash("rappels")).await).contains("CAKE"));
    bot.chat.0.lock().server.channels.get_mut(&GENERAL).unwrap().has_own_gate = true;
    assert!(!words(&bot.show(alice(), slash("rappels")).await).contains("CAKE"));
}
