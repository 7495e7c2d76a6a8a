//! Data folders that released versions wrote. They never change, and every later version opens them.

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    stand_ins::{discord::Failure, guild::*},
    world::World,
};

fn copy(from: &Path, to: &Path, save_as: fn(String) -> Vec<u8>) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match fs::read_to_string(entry.path()) {
            Ok(text) => fs::write(to.join(entry.file_name()), save_as(text)).unwrap(),
            Err(_) => copy(&entry.path(), &to.join(entry.file_name()), save_as),
        }
    }
}

#[tokio::test]
async fn the_folder_of_6_0_0_opens_whole_even_as_windows_editors_save_it() {
    let savers: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save_as in savers {
        let mut world = World::new().await;
        copy(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/data/6.0.0"),
            &world.data(""),
            save_as,
        );
        world.set(&[
            ("MEMORY", "on"),
            ("EMOTIONS", "on"),
            ("TOOLS", "reminders,skills"),
            ("OWNER_ID", ALICE),
            ("MAX_HISTORY_LENGTH", "50"),
        ]);
        let (passed, said) = world.run("doctor", "").await;
        assert!(passed, "{said}");
        // The stand-in's channel is empty, which would read as every message having been deleted.
        world.discord.fail("GET /channels/201/messages", Failure::Status(403));
        world.start().await;
        let prompt = world.ask("et ma tortue ?").await.text();
        for kept in [
            "premier message",
            "aime le thé",
            "[privé] asthmatique",
            "adopté une tortue",
            "jeux le vendredi",
            "un compliment",
        ] {
            assert!(prompt.contains(kept), "{kept} in {prompt}");
        }
        assert_eq!(
            world.call("run_skill", json!({"name": "double", "input": 21})).await.unwrap(),
            "42"
        );
        assert!(
            world.call("remind", json!({"action": "list"})).await.unwrap().contains("anniversaire")
        );
        assert!(!world.output().contains("ERROR"), "{}", world.output());
    }
}

#[tokio::test]
#[ignore = "writes a new folder for a release, at the path in NEW_DATA_FOLDER"]
async fn trial_that_writes_a_folder() {
    let mut world = World::new().await;
    world.set(
        &["X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_SECRET"].map(|name| (name, "x")),
    );
    world.set(&[
        ("MEMORY", "on"),
        ("EMOTIONS", "on"),
        ("TOOLS", "reminders,skills"),
        ("MAX_HISTORY_LENGTH", "50"),
        ("X_API_URL", "http://127.0.0.1:1"),
    ]);
    world.set(&[
        ("PRESENCE", "on"),
        ("PRESENCE_NIGHT", "off"),
        ("PRESENCE_WEIGHTS", "anime=0,musique=0,jeu=0,pensee=0,absent=0,ne_pas_deranger=0"),
    ]);
    world.start().await;
    world.click(BOB, &world.slash(BOB, HOME, "memoire").await, "Turn on").await;
    world.ask("premier message").await;
    let note = |action, subject, text| {
        ("memory", json!({"action": action, "subject": subject, "text": text}))
    };
    let at = chrono::Utc::now() + chrono::TimeDelta::days(1800);
    for (tool, input) in [
        note("add", BOB, "aime le thé (d'après @bob)\n[privé] asthmatique"),
        note("episode", BOB, "a adopté une tortue"),
        note("add", "server", "jeux le vendredi"),
        (
            "feel",
            json!({"emotion": "joy", "intensity": 3, "affinity": 1, "reason": "un compliment"}),
        ),
        ("remind", json!({"action": "add", "at": at, "text": "anniversaire", "every": "year"})),
        (
            "create_skill",
            json!({"name": "double", "description": "x", "code": "function run(n) { return 2 * n }", "examples": [{"input": 1, "output": 2}]}),
        ),
        ("draft_x_post", json!({"text": "bonjour"})),
    ] {
        world.call(tool, input).await.unwrap();
    }
    world
        .until("an empty journal", || world.stored("delivery.json").contains("\"queues\":{}"))
        .await;
    copy(
        &world.data(""),
        Path::new(&std::env::var("NEW_DATA_FOLDER").unwrap()),
        String::into_bytes,
    );
}
