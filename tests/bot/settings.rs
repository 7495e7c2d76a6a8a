//! `/reglages` on the real binary, with its `.env`, its log and `doctor`.

use std::fs;

use serde_json::json;

use crate::{
    stand_ins::{
        claude::{FUTURE_MODEL, KEY},
        guild::*,
    },
    world::World,
};

impl World {
    pub async fn change(&self, author: &str, name: &str, value: &str) -> String {
        let options = json!([
            {"name": "nom", "type": 3, "value": name},
            {"name": "valeur", "type": 3, "value": value},
        ]);
        let data = json!({"id": "1", "name": "reglages", "type": 1, "options": options});
        self.interact(author, HOME, json!({"type": 2, "data": data})).await.text()
    }

    fn write_env(&self, lines: &str) {
        fs::write(self.folder.path().join(".env"), lines).unwrap();
    }
}

/// A running bot that Alice owns, with these lines in `.env`.
async fn world_of_alice(env_file: &str) -> World {
    let mut world = World::new().await;
    world.set(&[("OWNER_ID", ALICE)]);
    world.write_env(env_file);
    world.start().await;
    world
}

#[tokio::test]
async fn a_change_is_logged_and_brings_its_commands_on_the_same_connection() {
    let mut world = world_of_alice("").await;
    world.change(ALICE, "TOOLS", "reminders").await;
    let has_command = || world.discord.state().commands.to_string().contains("rappels");
    world.until("the new command", has_command).await;
    world.logs(&format!("member {ALICE} (\"alice\") changed TOOLS")).await;
    assert!(world.ask("hello").await.body["tools"].to_string().contains("remind"));
    assert_eq!(world.discord.state().gateway.connections, 1);
}

#[tokio::test]
async fn a_model_is_taken_only_once_the_api_has_described_it() {
    let mut world = world_of_alice("").await;
    assert!(world.change(ALICE, "CLAUDE_MODEL", "claude-imaginary").await.contains("no model"));
    world.claude.state().models_are_down = true;
    assert!(world.change(ALICE, "CLAUDE_MODEL", FUTURE_MODEL).await.contains("could not check"));
    assert_eq!(world.ask("hello").await.body["model"], "claude-sonnet-5-5");
    world.claude.state().models_are_down = false;
    world.change(ALICE, "CLAUDE_MODEL", FUTURE_MODEL).await;
    assert_eq!(world.ask("hello").await.body["model"], FUTURE_MODEL);
}

#[tokio::test]
async fn a_change_wins_over_an_earlier_edit_of_the_file_that_the_bot_had_not_read() {
    let mut world = world_of_alice("").await;
    world.write_env("MAX_TOKENS=3000");
    world.change(ALICE, "MAX_TOKENS", "2000").await;
    world.kill();
    world.start().await;
    assert_eq!(world.ask("hello").await.body["max_tokens"], 2000);
}

#[tokio::test]
async fn doctor_says_where_each_value_comes_from_and_shows_no_key() {
    let world = world_of_alice("MAX_TOKENS=3000\nEFFORT=low").await;
    world.change(ALICE, "MAX_TOKENS", "2000").await;
    let (_, said) = world.run("doctor", "").await;
    for line in [
        "MAX_TOKENS=2000 comes from Discord",
        "From .env: EFFORT=low\n",
        "From the environment: BOT_LANGUAGE=en",
    ] {
        assert!(said.contains(line), "{said}");
    }
    assert!(!said.contains(KEY), "{said}");
}

#[tokio::test]
async fn memory_stays_off_if_its_folder_cannot_be_made() {
    let mut world = World::new().await;
    world.write("blocked", "a file");
    world.set(&[("MEMORY_DIR", "data/blocked/memories")]);
    world.start().await;
    let shown = world.change(ALICE, "MEMORY", "on").await;
    assert!(shown.contains("Nothing was changed"), "{shown}");
    assert!(!shown.contains("blocked"), "{shown}");
}
