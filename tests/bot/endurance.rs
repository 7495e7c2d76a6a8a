//! Kills at random moments, and a disk that really fails.

use std::{collections::BTreeMap, fs, process::Command, time::Duration};

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{
    stand_ins::{
        claude::{Answer, calls, says},
        discord::Failure,
        guild::*,
    },
    world::World,
};

/// Is overloaded, takes a note, or names the new messages of the request.
fn improvise(body: &Value, random: &mut StdRng) -> Answer {
    let turns = body["messages"].as_array().unwrap();
    let asking = turns.iter().rfind(|turn| turn.to_string().contains("<note>Now")).unwrap();
    let texts =
        asking["content"].as_array().unwrap().iter().filter_map(|block| block["text"].as_str());
    let new: String = texts.filter(|text| text.starts_with("<msg")).collect();
    let action = ["add", "episode"].choose(random);
    match random.random_range(0..10) {
        0 => Answer::Error(529, 0),
        1..3 if Some(asking) == turns.last() => calls(
            "memory",
            json!({"action": action, "subject": BOB, "text": random.random::<u16>().to_string()}),
        ),
        _ => says(
            &new.split(['[', ']'])
                .skip(1)
                .step_by(2)
                .map(|tag| format!("[{tag}]"))
                .collect::<String>(),
        ),
    }
}

/// `KILLS=1000` gives the long form.
#[tokio::test]
async fn through_kills_and_outages_every_message_ends_once_and_every_file_opens() {
    let kills: usize = std::env::var("KILLS").map_or(20, |it| it.parse().unwrap());
    let mut world = World::new().await;
    let mut random = StdRng::seed_from_u64(1);
    let mut model = StdRng::seed_from_u64(2);
    world.write(
        "memories/registre.json",
        json!({"version": 3, "members": {BOB: {"username": "bob", "memory": true}}}).to_string(),
    );
    world.set(&[("MEMORY", "on"), ("DAILY_BUDGET_USD", "off"), ("MONTHLY_BUDGET_USD", "off")]);
    world.claude.state().improviser = Some(Box::new(move |body| improvise(body, &mut model)));
    world.start().await;
    world.ask("[first]").await;

    let mut sent: Vec<Value> = Vec::new();
    for _ in 0..kills {
        for _ in 0..random.random_range(1..4) {
            let author = [ALICE, BOB].choose(&mut random).unwrap();
            let channel = [HOME, GENERAL, THREAD].choose(&mut random).unwrap();
            if random.random_bool(0.1) {
                let failure = *[Failure::Status(503), Failure::AfterEffect, Failure::Hang]
                    .choose(&mut random)
                    .unwrap();
                world.discord.fail(&format!("POST /channels/{channel}/messages"), failure);
            }
            sent.push(world.discord.send(
                author,
                channel,
                &format!("<@{BOT}> [{}]", sent.len()),
                json!({}),
            ));
            tokio::time::sleep(Duration::from_millis(1 << random.random_range(0..9))).await;
        }
        world.spawn();
    }
    world.discord.state().failures.clear();
    world.start().await;
    for channel in [HOME, GENERAL, THREAD] {
        world.discord.send(BOB, channel, &format!("<@{BOT}> [last {channel}]"), json!({}));
        world
            .until("the last answer", || {
                world
                    .replies()
                    .iter()
                    .any(|post| post.text().contains(&format!("[last {channel}]")))
            })
            .await;
    }
    world
        .until("an empty journal", || world.stored("delivery.json").contains("\"queues\":{}"))
        .await;

    let posts = world.replies();
    let mut endings = BTreeMap::new();
    let answers: String = posts.iter().map(|post| post.text()).collect();
    let notices: Vec<_> = posts
        .iter()
        .filter(|post| !post.text().starts_with('['))
        .map(|post| &post.body["message_reference"]["message_id"])
        .collect();
    // A notice replies to the last of the messages that it declines.
    let mut is_under_notice = BTreeMap::new();
    for (number, message) in sent.iter().enumerate().rev() {
        let answered = answers.matches(&format!("[{number}]")).count();
        let noticed = notices.iter().filter(|id| ***id == message["id"]).count();
        let covered = is_under_notice.entry(message["channel_id"].to_string()).or_insert(false);
        *covered = noticed == 1 || (*covered && answered == 0);
        assert_eq!(answered + noticed.max(usize::from(*covered)), 1, "message {number}");
        *endings
            .entry(if answered == 1 { "answered" } else { "declined with a notice" })
            .or_insert(0) += 1;
    }
    let (passed, said) = world.run("doctor", "").await;
    assert!(passed, "{said}");
    assert!(
        !fs::read_to_string(world.folder.path().join("bot.log"))
            .unwrap()
            .contains("cannot be read"),
        "{said}"
    );
    println!("{kills} kills: {endings:?}");
}

#[tokio::test]
#[ignore = "mounts a file system, so it needs root on Linux"]
async fn trial_of_a_full_and_a_read_only_disk() {
    let mut world = World::new().await;
    let data = world.data("");
    let filler = world.data("filler");
    let run = |line: &str| {
        assert!(
            Command::new("sh").args(["-c", line]).arg(&data).status().unwrap().success(),
            "{line}"
        )
    };
    run(r#"mkdir "$0" && mount -t tmpfs -o size=1m tmpfs "$0""#);
    world.start().await;
    world.ask("BEFORE").await;
    world
        .until("the history", || world.stored("conversation_history.json").contains("BEFORE"))
        .await;

    for (word, fail, mend) in [
        ("FULL", r#"! cat /dev/zero > "$0/filler""#, r#"rm "$0/filler""#),
        ("READ-ONLY", r#"mount --rbind -o ro "$0/../frozen" "$0""#, r#"umount "$0""#),
    ] {
        run(r#"mkdir -p "$0/../frozen" && cp -a "$0/." "$0/../frozen""#);
        let stored = world.stored("conversation_history.json");
        run(fail);
        world.ask(word).await;
        assert!(world.ask("and then").await.text().contains(word));
        assert_eq!(world.stored("conversation_history.json"), stored);
        run(mend);
        world
            .until("saving to resume", || world.stored("conversation_history.json").contains(word))
            .await;
    }
    world.kill();
    assert!(!filler.exists());
    assert!(world.stored("").contains("BEFORE"));
    run(r#"umount "$0""#);
}
